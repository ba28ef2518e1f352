import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { testPython } from "../../scripts/setup/python.ts";

export function writeProject(folder: string, files: Record<string, string>): string {
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  return folder;
}

/** Runs one of this folder's scripts, whose last line of output is JSON. */
export async function askPython(
  script: string,
  args: string[],
  input?: unknown,
  python = testPython(),
) {
  const argv = ["-B", path.join(import.meta.dirname, script), ...args];
  const running = promisify(execFile)(python, argv, { maxBuffer: 2 ** 28 });
  running.child.stdin!.end(JSON.stringify(input));
  const { stdout } = await running;
  return JSON.parse(stdout.trimEnd().split("\n").at(-1)!);
}
