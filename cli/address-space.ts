/**
 * Node reserves 10 GB of addresses for each WebAssembly memory, which shared servers may forbid.
 * Only a flag at its start turns that off.
 */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const flag = "--disable-wasm-trap-handler";

/** Under a limit on address space, runs the command anew with that flag, and does not return. */
export function fitAddressSpace(): void {
  const { execPath, execArgv, argv } = process;
  if (!isLimited() || execArgv.includes(flag) || !process.allowedNodeEnvironmentFlags.has(flag))
    return;
  const args = [flag, ...execArgv, ...argv.slice(1)];
  // This keeps the process's id, so signals still reach it. Node has it from version 22.15.
  process.execve?.(execPath, [execPath, ...args], process.env);
  process.exit(spawnSync(execPath, args, { stdio: "inherit" }).status ?? 1);
}

function isLimited(): boolean {
  try {
    return /^Max address space +\d/m.test(readFileSync("/proc/self/limits", "utf8"));
  } catch {
    return false;
  }
}
