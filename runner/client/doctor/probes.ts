/** Runs the two programs of runner/doctor. Neither writes anything. */
import { execFile, type ExecFileOptions } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import * as z from "zod/mini";
import { PythonError } from "../../../common/model/python-error.ts";
import type { Problem } from "../../../common/protocol/problem.ts";
import type { Runtime } from "../../../common/protocol/runner.ts";
import type { Folders } from "../folders.ts";

// Importing Dagster takes seconds, or a minute on a cold and busy machine. It never takes this long.
const timeoutMs = 180_000;

const text = z.optional(z.string());

const PythonReport = z.object({
  python: z.string(),
  /** Those of the modules asked about that can be imported from anywhere. */
  installed: z.array(z.string()),
  dagster: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("ready"), version: z.string() }),
    z.object({ kind: z.literal("dagster-missing") }),
    z.object({ kind: z.literal("dagster-unsupported"), version: z.string() }),
    z.object({ kind: z.literal("broken"), error: PythonError }),
  ]),
  /** `home` is `DAGSTER_HOME`, and `config` the dagster.yaml in force. */
  instance: z.optional(z.object({ home: text, config: text, fault: text, unchecked: text })),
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
  return answerOf(python, args, { cwd: root, env })
    .then((answer) => PythonReport.parse(answer))
    .catch(() => undefined);
}

export async function inspectStore(
  dist: string,
  node: string,
  files: string[],
): Promise<Problem[]> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1", NODE_OPTIONS: "", SQLITE_USE_URI: "1" };
  const answer = await answerOf(node, [join(dist, "inspect-store.js"), ...files], { env });
  return answer as Problem[];
}

/** Only the last line counts, since a start-up hook or an import may print. */
async function answerOf(program: string, args: string[], at: ExecFileOptions): Promise<unknown> {
  const options = { ...at, encoding: "utf8", timeout: timeoutMs, windowsHide: true } as const;
  const { stdout } = await promisify(execFile)(program, args, options);
  return JSON.parse(stdout.trimEnd().split("\n").at(-1) ?? "");
}
