/** A scratch project that Windows builds of Node and Python work on, under Wine. */
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { windowsPrograms, wineVariables } from "../../scripts/setup/wine.ts";
import { daglensCommand, Project } from "../support/project.ts";

/** Wine shows the whole file system as drive Z. */
export const onWindows = (path: string) => `Z:${path.replaceAll("/", "\\")}`;

export class WindowsProject extends Project {
  /** Where commands are started. */
  folder = this.root;
  private serving?: ReturnType<Project["start"]>;

  override start(args: string[], env: Record<string, string> = {}) {
    const variables = {
      ...this.env,
      ...wineVariables,
      VIRTUAL_ENV: windowsPrograms.venv,
      DAGSTER_HOME: onWindows(this.dagsterHome),
      DAGLENS_HOME: onWindows(this.env.DAGLENS_HOME!),
      ...env,
    };
    // A Windows program cannot write to a Unix pipe.
    const file = join(this.scratch, `output-${randomUUID()}`);
    const log = openSync(file, "a");
    const command = [windowsPrograms.node, onWindows(daglensCommand), ...args];
    const child = spawn("wine", command, {
      cwd: this.folder,
      env: variables,
      stdio: ["ignore", log, log],
    });
    closeSync(log);
    return {
      child: child as ReturnType<Project["start"]>["child"],
      exit: once(child, "exit").then(([code]) => code as number | null),
      get output() {
        return readFileSync(file, "utf8");
      },
    };
  }

  /** No client on Linux can reach the runner's named pipe, so a command holds it. */
  override async keepRunner() {
    const serving = (this.serving ??= this.start(["serve"]));
    await vi.waitUntil(() => serving.output.includes("ready"), 180_000);
  }

  /** Those that run this program. Wine's own services are left out. */
  running(program: RegExp) {
    return this.processes().filter((pid) => {
      try {
        return program.test(readFileSync(`/proc/${pid}/cmdline`, "utf8"));
      } catch {
        return false;
      }
    });
  }

  override async stopRunner() {
    for (const pid of this.running(/node\.exe/)) process.kill(pid, "SIGKILL");
    this.serving = undefined;
    await vi.waitUntil(() => this.running(/(node|pythonw?)\.exe/).length === 0, 60_000);
  }
}
