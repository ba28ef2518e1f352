/** Where things are in the checkout, and how scripts run programs in it. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";

export const root = join(import.meta.dirname, "..", "..");

/** Everything that set-up downloads, apart from npm packages. Safe to delete. */
export const tools = join(root, ".tools");

export function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { cwd: root, stdio: "inherit" });
}
