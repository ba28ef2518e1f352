/** Dagster's real daemon on a project's instance, and what the instance records. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { onTestFinished } from "vitest";
import type { Project } from "../support/project.ts";

/** Everything is turned on as of yesterday, so the daemon has a tick to catch up on at once. */
export async function startDaemon(project: Project, sensor: string) {
  const source = `
import time
from dagster import DagsterInstance
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster._core.workspace.load_target import PythonFileTarget
from dagster._daemon.asset_daemon import set_auto_materialize_paused
from dagster._daemon.cli import main

instance = DagsterInstance.get()
target = PythonFileTarget("definitions.py", None, ${JSON.stringify(project.root)}, None)
with WorkspaceProcessContext(instance, target) as workspace:
    (location,) = workspace.create_request_context().code_locations
    (repository,) = location.get_repositories().values()
    set_auto_materialize_paused(instance, instance.auto_materialize_use_sensors)
    instance.start_sensor(repository.get_sensor("${sensor}"))
    for schedule in repository.get_schedules():
        state = instance.start_schedule(schedule)
        since = state.instigator_data._replace(start_timestamp=time.time() - 86400)
        instance.update_instigator_state(state.with_data(since))
main()`;
  const args = ["-c", source, "run", "-f", "definitions.py", "-d", project.root];
  const options = { cwd: project.root, env: project.env, detached: true, stdio: "ignore" } as const;
  const daemon = spawn(project.python, args, options);
  const exit = once(daemon, "exit");
  const stop = async () => {
    if (daemon.exitCode === null && daemon.signalCode === null)
      process.kill(-daemon.pid!, "SIGKILL");
    await exit;
  };
  onTestFinished(stop);
  await once(daemon, "spawn");
  return stop;
}

export function runTags(project: Project, key: string) {
  return query(project, "history", `select value from run_tags where key = '${key}' order by 1`);
}

export function query(project: Project, folder: "history" | "schedules", sql: string) {
  const file = folder === "history" ? "runs.db" : "schedules.db";
  const database = new Sqlite(join(project.dagsterHome, folder, file));
  try {
    return database.prepare(sql).pluck().all();
  } finally {
    database.close();
  }
}
