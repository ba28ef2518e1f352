/** The processes that work for one window, found by the folder that it has open. */
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

export function processesOf(folder: string) {
  const all = readdirSync("/proc").flatMap((pid) => describe(Number(pid)));
  const running = (bundle: string) =>
    all.filter(({ words }) => words.some((word) => word.endsWith(`/dist/${bundle}`)));
  // The language server and Python start in the folder, and the runner is given it as an argument.
  const servers = running("language-server.js").filter(({ cwd }) => cwd === folder);
  const runners = running("runner.js").filter(({ words }) => words.includes(folder));
  const pythons = all.filter(({ cwd, words }) => cwd === folder && /python[\d.]*$/.test(words[0]!));
  const hosts = all.filter(({ pid }) => servers.some(({ parent }) => parent === pid));
  return { "extension host": hosts, "language server": servers, runner: runners, Python: pythons };
}

export function toolServersOf(folder: string) {
  const all = readdirSync("/proc").flatMap((pid) => describe(Number(pid)));
  return all.filter(({ words }) => words.includes("mcp") && words.includes(folder));
}

function describe(pid: number) {
  try {
    const words = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
    const parent = /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1];
    return { pid, parent: Number(parent), words, cwd: readlinkSync(`/proc/${pid}/cwd`) };
  } catch {
    // It is no process, or has just ended.
    return [];
  }
}
