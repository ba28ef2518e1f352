/** When a copy is made, who can read it, and when it goes. */
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";
import { tryPreview, tryRows } from "./values.ts";

test("a copy is made on request, is private, serves while the value lasts, and goes with a wipe", async () => {
  const it = project(
    definitions(`
      @dg.asset
      def stock(): return [{"item": "tea"}]`),
  );
  const folder = join(it.dataFolder, "tables");
  const look = async () => valueOf(await tryPreview(it, "stock"));
  await it.run("stock");
  expect(fs.existsSync(folder)).toBe(false);

  // A file that has only just been written vouches for nothing.
  await expect.poll(async () => (await look()).copy.id === (await look()).copy.id).toBe(true);
  const { copy } = await look();
  for (const name of ["", ...fs.readdirSync(folder, { recursive: true, encoding: "utf8" })]) {
    const status = fs.statSync(join(folder, name));
    expect(status.mode & 0o777, name).toBe(status.isDirectory() ? 0o700 : 0o600);
  }

  const stored = join(it.dagsterHome, "storage", "stock");
  const { atime, mtime } = fs.statSync(stored);
  fs.writeFileSync(stored, fs.readFileSync(stored, "latin1").replace("tea", "jam"), "latin1");
  fs.utimesSync(stored, atime, mtime);
  expect((await look()).rows).toEqual([["jam"]]);

  const isEngine = (pid: number) =>
    fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("table-engine");
  const engine = it.processes(folder).find(isEngine)!;
  process.kill(engine, "SIGKILL");
  await expect.poll(() => tryRows(it, copy.id)).toMatchObject({ value: { rows: [["tea"]] } });

  const { calls } = await it.runner();
  valueOf(await calls.wipeAssets({ runtime: it.runtime, assets: ["stock" as AssetKey] }));
  expect(fs.readdirSync(folder)).toEqual([]);
  expect(await tryRows(it, copy.id)).toMatchObject({ problem: { code: "copy-gone" } });
  await expect(tryRows(it, "../dagster")).rejects.toThrow("malformed");
});
