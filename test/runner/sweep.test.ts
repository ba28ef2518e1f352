import { existsSync, mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/fixtures.ts";

test("old copies of data are left alone while the first command runs, and removed after it", async () => {
  const it = project({});
  const copies = [it.dataFolder, join(it.dataFolder, "../other")].map((folder) =>
    join(folder, "tables", "0".repeat(32)),
  );
  for (const copy of copies) {
    mkdirSync(copy, { recursive: true });
    utimesSync(copy, 0, 0);
  }
  const session = await it.connect();
  await session.calls.runs({ limit: 1 });
  expect(copies.filter(existsSync)).toEqual(copies);
  session.dispose();
  await expect.poll(() => copies.filter(existsSync)).toEqual([]);
});
