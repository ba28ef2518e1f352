/** `record.ts VERSION CHECKOUT` packs the store that a built checkout of a release writes. */
import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join, resolve } from "node:path";
import { root } from "../../scripts/setup/checkout.ts";
import { Project } from "../support/project.ts";
import { options, pack, readings, shop } from "./stores.ts";

const [version, checkout] = process.argv.slice(2) as [string, string];
const it = new Project(shop, options);
const released = (args: string[]) =>
  spawnSync(process.execPath, [join(checkout, "bin", "daglens"), ...args], {
    cwd: it.root,
    env: it.env,
    encoding: "utf8",
  }).stdout;

for (const command of [
  "backfill sales --all --parallel 1",
  "sensor start deliveries",
  "sensor cursor deliveries --set 42",
  "materialize prices",
]) {
  console.log(released(command.split(" ")));
}
const printed = readings.map(released);
await it.stopRunner();
const python = dirname(dirname(realpathSync(it.python)));
pack(it, Number(version), printed, [resolve(checkout), root, python, hostname()]);
await it.close();
