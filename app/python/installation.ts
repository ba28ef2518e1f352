/** The commands that give a folder a `.venv` with Dagster, and the running of them. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import which from "which";
import { refusedOutcome, type Outcome } from "../../common/protocol/problem.ts";
import { findInterpreter, interpreterIn } from "./interpreter.ts";
import { releasePython } from "./release.ts";

export interface Installation {
  root: string;
  env: Record<string, string>;
  /** The interpreter that will have Dagster. */
  python: string;
  isNew: boolean;
  commands: string[][];
}

export interface Progress {
  signal: AbortSignal;
  report(line: string): void;
}

/** `packages` are arguments of `pip install`. Without uv, `base` is the Python to start from. */
export function planInstallation(
  { root, env, base }: { root: string; env: Record<string, string>; base?: string },
  packages: string[],
): Outcome<Installation> {
  const folder = join(root, ".venv");
  const python = interpreterIn(folder);
  const isNew = lstatSync(folder, { throwIfNoEntry: false }) === undefined;
  if (!isNew && !(existsSync(python) && existsSync(join(folder, "pyvenv.cfg")))) {
    return refusedOutcome("broken-environment", { folder });
  }
  const plan = (...commands: string[][]): Outcome<Installation> => ({
    ok: true,
    value: { root, env, python, isNew, commands },
  });
  const find = (program: string): string | null =>
    which.sync(program, { path: env.PATH, nothrow: true });

  const uv = find("uv");
  if (uv !== null) {
    const install = [uv, "pip", "install", "--python", python, ...packages];
    return isNew ? plan([uv, "venv", folder], install) : plan(install);
  }
  const install = [python, "-m", "pip", "install", ...packages];
  // An environment that uv made has no pip. `-I` keeps the project's own modules out of it.
  if (!isNew) return plan([python, "-I", "-m", "ensurepip"], install);
  const creator = (base && find(base)) ?? findInterpreter(root, env);
  if (creator) return plan([creator, "-I", "-m", "venv", folder], install);
  return refusedOutcome("no-base-python");
}

/** A new environment that is left unfinished is removed, since it would be chosen for runs. */
export async function install(plan: Installation, progress: Progress): Promise<Outcome<string>> {
  const folder = join(plan.root, ".venv");
  if (plan.isNew && existsSync(folder)) return refusedOutcome("environment-appeared", { folder });
  // On Windows, nothing that a waiting Python has loaded can be replaced.
  if (!plan.isNew) await releasePython([plan.root]);
  for (const command of plan.commands) {
    const failure = await failureOf(command, plan, progress);
    if (failure === undefined) continue;
    if (plan.isNew) await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    return refusedOutcome("installation-failed", { cause: failure });
  }
  // Python does this itself only from 3.13.
  if (plan.isNew) await writeFile(join(folder, ".gitignore"), "*\n");
  return { ok: true, value: plan.python };
}

/** The command's last words if it fails, since that is where pip and uv name the cause. */
async function failureOf(
  [program = "", ...args]: string[],
  { root, env }: Installation,
  progress: Progress,
): Promise<string | undefined> {
  progress.report([program, ...args].join(" "));
  if (progress.signal.aborted) return "It was canceled.";
  const child = spawn(program, args, { cwd: root, env, windowsHide: true });
  child.stdin.end();
  const lines: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (coloured) => {
      const line = stripVTControlCharacters(coloured);
      if (line.trim() === "") return;
      lines.push(line.trim());
      progress.report(line);
    });
  }
  // An interrupt lets the installer undo a half-written package.
  const cancel = (): void => void child.kill("SIGINT");
  progress.signal.addEventListener("abort", cancel);
  try {
    const [code] = (await once(child, "close")) as [number | null];
    return code === 0 ? undefined : lastWords(lines);
  } catch (error) {
    return (error as Error).message;
  } finally {
    progress.signal.removeEventListener("abort", cancel);
  }
}

function lastWords(lines: string[]): string {
  // pip lists every release that it passed over, and then sums up in one line.
  const summary = lines.findLast((line) => line.startsWith("ERROR: "));
  return (summary ?? lines.slice(-3).join(" ")).slice(0, 400);
}
