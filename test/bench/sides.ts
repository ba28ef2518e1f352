/** Starts and measures the two sides of a comparison. */
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Project } from "../support/project.ts";
import { megabytesOf, milliseconds, seconds, type Figure } from "./report.ts";

type Command = ReturnType<Project["start"]>;

// Each tool is left alone for this long before it counts as idle.
const settleMs = 10_000;

export async function startServe(project: Project, ...flags: string[]) {
  return printed(project.start(["serve", ...flags]), "ready");
}

async function printed(command: Command, text: string) {
  while (!command.output.includes(text)) {
    if (command.child.exitCode !== null) throw new Error(command.output);
    await sleep(50);
  }
  return command;
}

export function timeDagster(project: Project, ...words: string[]) {
  return milliseconds(() => project.runPython("-m", "dagster", ...words));
}

/** After a pause, as between a person's commands. */
export async function timeDaglens(project: Project, ...words: string[]) {
  await sleep(300);
  return milliseconds(() => project.succeed(...words));
}

export function timesFaster(name: string, ours: number, theirs: number, atLeast?: number): Figure {
  const detail = `Daglens ${seconds(ours)}, Dagster ${seconds(theirs)}`;
  const target = atLeast === undefined ? undefined : { atLeast };
  return { name, value: theirs / ours, unit: "times faster", detail, target };
}

/** Ends `serve` and the runner. */
export async function idleMemory(
  name: string,
  project: Project,
  serve: Command,
  atMost = 0.5,
): Promise<Figure> {
  await sleep(settleMs);
  const ours = megabytesOf(project.processes().filter((pid) => pid !== serve.child.pid));
  serve.child.kill();
  await project.stopRunner();

  const flags = ["-f", "definitions.py", "--host", "127.0.0.1", "--port", "0"];
  const dev = project.startProgram(project.python, ["-m", "dagster", "dev", ...flags]);
  await printed(dev, "Serving dagster-webserver");
  await sleep(settleMs);
  const theirs = megabytesOf(project.processes());
  dev.child.kill("SIGINT");
  await once(dev.child, "exit");

  return {
    name: `idle memory with ${name} kept, beside \`dagster dev\``,
    value: ours / theirs,
    unit: "of its PSS",
    detail: `Daglens ${ours.toFixed(0)} MB, Dagster ${theirs.toFixed(0)} MB`,
    target: { atMost },
  };
}
