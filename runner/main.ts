/**
 * The runner of one project: `runner.js ROOT DATA_FOLDER`. It writes one line of JSON once it
 * listens, has yielded to another runner, or has found a problem, and then writes no more.
 */
import { writeSync } from "node:fs";
import { dirname } from "node:path";
import type { Problem } from "../common/protocol/problem.ts";
import { Backfills } from "./backfills/backfills.ts";
import { allocatorSettings } from "./client/allocator.ts";
import { foldersOf } from "./client/folders.ts";
import { glibcProblem } from "./client/system.ts";
import { automationHandlers } from "./handlers/automation.ts";
import { comparisonHandlers } from "./handlers/comparisons.ts";
import { correctionHandlers } from "./handlers/corrections.ts";
import { instanceHandlers } from "./handlers/instances.ts";
import { partitionHandlers } from "./handlers/partitions.ts";
import { remoteHandlers } from "./handlers/remote.ts";
import { runHandlers } from "./handlers/runs.ts";
import { tableHandlers } from "./handlers/tables.ts";
import { Project } from "./project/project.ts";
import { Launcher } from "./runs/launcher.ts";
import { learnLineage } from "./runs/learn-lineage.ts";
import { Lifetime } from "./server/lifetime.ts";
import { Listener } from "./server/listener.ts";
import { lockProject } from "./server/lock.ts";
import { claimFolder } from "./store/relocation.ts";
import { Tables } from "./tables/tables.ts";

// They have taken effect here, and would slow the analyser and DuckDB.
for (const name of Object.keys(allocatorSettings)) Reflect.deleteProperty(process.env, name);

const [root = "", folder = ""] = process.argv.slice(2);

const problem = await start().catch((error: unknown): Problem => ({
  kind: "store-failed",
  path: folder,
  cause: String(error),
}));
writeSync(1, `${JSON.stringify({ problem })}\n`);
if (problem) process.exit(1);

async function start(): Promise<Problem | undefined> {
  const unfit = glibcProblem();
  if (unfit) return unfit;
  const lock = lockProject(folder);
  if (!lock) return undefined;

  claimFolder(folder, root);
  const { settings, defaultInstance } = foldersOf(root, folder);
  const [workspace = root] = settings;
  if (workspace !== root) claimFolder(dirname(defaultInstance), workspace);

  const listener = new Listener(folder);
  const project = new Project(root, folder, listener.broadcast, {
    isAttended: (): boolean => lifetime.attendance.isAttended,
    hold: (): (() => void) => lifetime.hold(),
  });
  // Workers end by themselves when the runner does, however that comes about.
  const stop = (): never => {
    listener.close();
    project.instances.close();
    lock.release();
    process.exit(0);
  };
  process.on("SIGTERM", stop).on("SIGINT", stop);
  const lifetime = new Lifetime(stop);
  const tables = new Tables(project);
  // A command's runner is gone before the first regular sweep, and must not be slowed by one.
  void lifetime.firstIdle.then(() => tables.sweep());
  const launcher = new Launcher(project, () => lifetime.hold());
  const runner = { project, launcher, lifetime, tables };
  learnLineage(launcher);
  const backfills = new Backfills(runner);
  const handlers = {
    ...instanceHandlers(runner),
    ...runHandlers(runner, backfills),
    ...correctionHandlers(runner),
    ...partitionHandlers(runner, backfills),
    ...automationHandlers(runner, backfills),
    ...remoteHandlers(runner),
    ...tableHandlers(runner),
  };
  const comparing = comparisonHandlers(runner);
  await listener.listen((left) => ({ ...handlers, ...comparing(left) }), lifetime);
  return undefined;
}
