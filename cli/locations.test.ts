import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { afterAll, expect, test } from "vitest";
import { oneLocation } from "./locations.ts";

const top = mkdtempSync(join(tmpdir(), "daglens-locations-"));
afterAll(() => rmSync(top, { recursive: true }));

const [east, west] = ["east", "west"].map((name) => {
  const file = join(top, name, "definitions.py");
  mkdirSync(join(top, name));
  writeFileSync(file, "import dagster as dg\ndefs = dg.Definitions()\n");
  return relative(".", file);
});

test("locations of the same name are offered, and chosen, by their paths", async () => {
  const flags = { workingDirectory: top };
  await expect(oneLocation(flags)).rejects.toThrow(`There are: ${east}, ${west}.`);
  expect((await oneLocation({ ...flags, location: west })).root).toBe(join(top, "west"));
});

test("a misspelt -d is refused beside -f too", async () => {
  const flags = { pythonFile: east, workingDirectory: "nowhere" };
  await expect(oneLocation(flags)).rejects.toThrow("nowhere is not a folder");
});
