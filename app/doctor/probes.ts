/** Runs the two programs of runner/doctor. Neither writes anything. */
import { execFile, type ExecFileOptions } from "node:child_process";
import { join } from "node:path";
import * as z from "zod/mini";
import { PythonError } from "../../common/model/python-error.ts";
import type { Problem } from "../../common/protocol/problem.ts";
import { refusalCodes } from "../../common/protocol/refusals.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import type { Folders } from "../../runner/client/folders.ts";

// Importing Dagster takes seconds, or a minute on a cold and busy machine. It never takes this long.
const timeoutMs = 180_000;

const text = z.optional(z.string());

/** `skipped` says why it is not applied. */
const Patch = z.object({ name: z.string(), needed: z.boolean(), skipped: text });
export type Patch = z.infer<typeof Patch>;

const Refusal = z.object({ code: z.enum(refusalCodes), facts: z.record(z.string(), z.string()) });

const PythonReport = z.object({
  python: z.string(),
  /** Those of the modules asked about that can be imported from anywhere. */
  installed: z.array(z.string()),
  /** Absent if importing it ended the process, or hung. */
  dagster: z.optional(
    z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("ready"), version: z.string(), patches: z.array(Patch) }),
      z.object({ kind: z.literal("dagster-missing") }),
      z.object({ kind: z.literal("dagster-unsupported"), version: z.string() }),
      z.object({ kind: z.literal("dagster-changed"), version: z.string(), cause: z.string() }),
      z.object({ kind: z.literal("dagster-broken"), error: PythonError }),
      z.object({ kind: z.literal("worker-failed"), error: PythonError }),
    ]),
  ),
  /** `home` is `DAGSTER_HOME`, and `config` the dagster.yaml in force. */
  instance: z.optional(
    z.object({
      home: text,
      config: text,
      refusal: z.optional(Refusal),
      fault: text,
      unchecked: text,
    }),
  ),
});
export type PythonReport = z.infer<typeof PythonReport>;

/** Undefined if the interpreter does not start, is too old, or is no Python. */
export async function inspectPython(
  dist: string,
  { python, env }: Runtime,
  { root, settings }: Folders,
  modules: string[],
): Promise<PythonReport | undefined> {
  const args = [
    "-B",
    join(dist, "worker", "inspect_python.py"),
    JSON.stringify({ modules, settings }),
  ];
  return PythonReport.safeParse(await lastObjectPrinted(python, args, { cwd: root, env })).data;
}

/** Undefined if SQLite does not load. */
export async function inspectStore(
  dist: string,
  node: string,
  files: string[],
): Promise<Problem[] | undefined> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1", NODE_OPTIONS: "", SQLITE_USE_URI: "1" };
  const printedObject = await lastObjectPrinted(node, [join(dist, "inspect-store.js"), ...files], {
    env,
  });
  return (printedObject as { problems: Problem[] } | undefined)?.problems;
}

/** The last object that a program prints, however it ends. A start-up hook may print other lines. */
async function lastObjectPrinted(
  program: string,
  args: string[],
  at: ExecFileOptions,
): Promise<unknown> {
  const options = { ...at, encoding: "utf8", timeout: timeoutMs, windowsHide: true } as const;
  try {
    const printed = await new Promise<string>((resolve) => {
      execFile(program, args, options, (_, stdout) => resolve(stdout));
    });
    return JSON.parse(printed.split("\n").findLast((line) => line.startsWith('{"')) ?? "");
  } catch {
    return undefined;
  }
}
