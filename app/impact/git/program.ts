/** Starts the `git` program, so that it writes nothing, fetches nothing, and runs nothing else. */
import { execFile, spawnSync, type ExecFileOptions } from "node:child_process";
import { dirname } from "node:path";
import { refusal } from "../../../common/protocol/problem-error.ts";

export interface Answer {
  /** Absent if git failed. */
  output?: Buffer;
  complaint: string;
}

// A hook that calls us has these set, and they would hold for submodules too.
const repositoryVariables = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

function invocation(
  folder: string,
  command: string[],
): { words: string[]; options: ExecFileOptions } {
  const inherited = Object.entries(process.env).filter(([name]) => !repositoryVariables.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    LC_ALL: "C",
    GIT_OPTIONAL_LOCKS: "0",
    // A partial clone would fetch what it lacks. Only newer releases know the first of these.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "",
  };
  // Windows looks for a program in the current folder first, so that must not be the project's.
  const options = { env, cwd: dirname(process.execPath), maxBuffer: Infinity, windowsHide: true };
  // Before 2.36, "false" would be the name of a program to run.
  return { words: ["-C", folder, "-c", "core.fsmonitor=", ...command], options };
}

const complaintIn = (errors: Buffer): string =>
  errors
    .toString()
    .replace(/^(fatal|error): /gm, "")
    .replace(/\s+/g, " ")
    .trim();

export function git(folder: string, ...command: string[]): Promise<Answer> {
  const { words, options } = invocation(folder, command);
  return new Promise((resolve, reject) => {
    execFile("git", words, { ...options, encoding: "buffer" }, (error, output, errors) => {
      if (typeof error?.code === "string") reject(refusal("git-missing"));
      else resolve({ output: error ? undefined : output, complaint: complaintIn(errors) });
    });
  });
}

/** For the analysis, which cannot wait for a file. */
export function gitNow(folder: string, command: string[], lines: string[] = []): Answer {
  const input = Buffer.from(lines.map((line) => `${line}\n`).join(""));
  const { words, options } = invocation(folder, command);
  const { error, status, stdout, stderr } = spawnSync("git", words, {
    ...options,
    input,
    encoding: "buffer",
  });
  if (error && status === null) throw refusal("git-failed", { cause: error.message });
  return { output: status === 0 ? stdout : undefined, complaint: complaintIn(stderr) };
}

export function outputOf({ output, complaint }: Answer): Buffer {
  if (output) return output;
  throw refusal("git-failed", { cause: complaint });
}

/** The one line that a command printed, or nothing if it failed. */
export async function gitLine(folder: string, ...command: string[]): Promise<string | undefined> {
  return (await git(folder, ...command)).output?.toString().replace(/\n$/, "");
}
