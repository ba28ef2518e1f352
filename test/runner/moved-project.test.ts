/** A project's history follows its folder, and a copy starts afresh. */
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { historyFiles, projectFolder } from "../../runner/client/project-folder.ts";
import { claimFolder } from "../../runner/store/relocation.ts";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

const files = definitions(`
  import os
  @dg.asset
  def costly(): note("costly"); return 42
  @dg.asset
  def cheap(costly):
      assert os.path.exists("fixed")
      note(costly)
  @dg.sensor(target=costly)
  def watch(): ...
  defs = dg.Definitions([costly, cheap], sensors=[watch])`);

test("runs, outputs and cursors follow a folder that is renamed while its runner lingers", async () => {
  const shop = project(files);
  delete shop.env.DAGSTER_HOME;
  const target = ["-f", "definitions.py"];
  await shop.succeed("sensor", "cursor", "watch", "--set", "7", ...target);
  expect(await shop.daglens("materialize", "*", ...target)).toMatchObject({ code: 1 });

  const [old, moved] = [shop.root, join(shop.scratch, 'a "new" name')];
  renameSync(old, moved);
  Object.assign(shop, { root: moved });
  shop.write({ fixed: "" });
  await shop.succeed("runs", "retry");
  expect(shop.notes()).toEqual(["costly", "42"]);
  expect((await shop.daglens("sensor", "cursor", "watch", ...target)).output.trim()).toBe("7");

  cpSync(moved, old, { recursive: true, preserveTimestamps: true });
  expect(existsSync(projectFolder(old, shop.env.DAGLENS_HOME))).toBe(false);
});

test("so does the history of an instance that is inside the folder", async () => {
  const shop = project({ ...files, "home/dagster.yaml": "telemetry: {enabled: false}" });
  shop.env.DAGSTER_HOME = join(shop.root, "home");
  await shop.succeed("materialize", "costly", "-f", "definitions.py");
  const moved = join(shop.scratch, "moved");
  renameSync(shop.root, moved);
  Object.assign(shop, { root: moved });
  shop.env.DAGSTER_HOME = join(moved, "home");
  await shop.succeed("materialize", "costly", "-f", "definitions.py");
  expect(JSON.parse((await shop.daglens("runs", "--json")).output)).toHaveLength(2);
});

test("a folder is known again on another disk, once it has left the first", () => {
  const shop = project(files);
  const home = shop.env.DAGLENS_HOME;
  const disk = mkdtempSync("/dev/shm/daglens-test-");
  onTestFinished(() => rmSync(disk, { recursive: true }));
  expect(statSync(disk).dev).not.toBe(statSync(shop.root).dev);
  const folder = projectFolder(shop.root, home);
  claimFolder(folder, shop.root);

  cpSync(shop.root, disk, { recursive: true, preserveTimestamps: true });
  expect(projectFolder(disk, home)).not.toBe(folder);
  rmSync(shop.root, { recursive: true });
  expect(projectFolder(disk, home)).toBe(folder);
  // A project that is made anew in its old place keeps the history that it had there.
  mkdirSync(shop.root);
  expect(projectFolder(shop.root, home)).toBe(folder);
});

test("a cursor that was stored under a link to the project is found by either spelling", async () => {
  const shop = project(files);
  const link = join(shop.scratch, "link");
  symlinkSync(shop.root, link);
  const cursor = async (folder: string, ...flags: string[]) => {
    const target = ["-d", folder, "-f", join(folder, "definitions.py")];
    return (await shop.daglens("sensor", "cursor", "watch", ...target, ...flags)).output.trim();
  };
  await cursor(shop.root, "--set", "7");
  await shop.stopRunner();
  // As format 1 has it after an editor opened the link: under that name, and with no owner.
  const { dataFolder } = shop;
  claimFolder(dataFolder, link);
  const [file] = historyFiles(dataFolder);
  const store = new Sqlite(file);
  expect(store.prepare("select id from triggers").pluck().get()).toContain(link);
  store.close();
  rmSync(join(dataFolder, "project.json"));

  expect([await cursor(shop.root), await cursor(link)]).toEqual(["7", "7"]);
});
