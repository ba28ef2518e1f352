/** What the runner needs of this machine. better-sqlite3 crashes outright on an unfit one. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Outcome, Problem } from "../../common/protocol/problem.ts";

/** The Node to start the runner on: this one, or the one that scripts/install/node.js left. */
export function runnerNode(dist: string, version = process.versions.node): Outcome<string> {
  if (Number.parseInt(version) >= 22) return { ok: true, value: process.execPath };
  const fetched = join(dist, "..", ".tools", "node", "bin", "node");
  return existsSync(fetched)
    ? { ok: true, value: fetched }
    : { ok: false, problem: { kind: "node-too-old", version } };
}

export function glibcProblem(version = glibcVersion()): Problem | undefined {
  const isOld = version !== undefined && version.localeCompare("2.34", "en", { numeric: true }) < 0;
  return isOld ? { kind: "glibc-too-old", version } : undefined;
}

/** The system tells the mask only to one who sets it. */
export function currentUmask(): number {
  const mask = process.umask(0o077);
  process.umask(mask);
  return mask;
}

let glibc: { version?: string } | undefined;

/** Undefined on systems that have another C library. */
export function glibcVersion(): string | undefined {
  if (!glibc) {
    // Without this, the report looks up the name of each open socket.
    Object.assign(process.report, { excludeNetwork: true });
    const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
    glibc = { version: header.glibcVersionRuntime };
  }
  return glibc.version;
}
