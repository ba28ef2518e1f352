/** What the runner needs of this machine. better-sqlite3 crashes outright on an unfit one. */
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import which from "which";
import type { Outcome, Problem } from "../../common/protocol/problem.ts";

export interface NodeFacts {
  version: string;
  /** An editor's snap brings one of its own, which may be older than the system's. */
  glibc?: string;
  isEditor: boolean;
}

/** The Node to start the runner on: this one, the one that scripts/install/node.js left, or PATH's. */
export function runnerNode(
  dist: string,
  own = ownFacts(),
  path = process.env.PATH,
): Outcome<string> {
  const problem = problemOf(own);
  if (!problem) return { ok: true, value: process.execPath };
  const fetched = join(dist, "..", ".tools", "node", "bin", "node");
  const others = [fetched, ...(which.sync("node", { path, nothrow: true, all: true }) ?? [])];
  const fit = others.find(isRecent);
  return fit ? { ok: true, value: fit } : { ok: false, problem };
}

function ownFacts(): NodeFacts {
  const isEditor = "electron" in process.versions;
  // Any other Node has the system's, and the runner reports that itself.
  return { version: process.versions.node, glibc: isEditor ? glibcVersion() : undefined, isEditor };
}

function problemOf({ version, glibc, isEditor }: NodeFacts): Problem | undefined {
  if (Number.parseInt(version) < 22) return { kind: "node-too-old", version };
  const isOld = glibc !== undefined && glibcProblem(glibc);
  return isOld ? { kind: "glibc-too-old", version: glibc, isEditor } : undefined;
}

function isRecent(node: string): boolean {
  const { status, stdout } = spawnSync(node, ["--version"], {
    encoding: "utf8",
    windowsHide: true,
  });
  return status === 0 && Number.parseInt(stdout.slice(1)) >= 22;
}

export function glibcProblem(version = glibcVersion()): Problem | undefined {
  const isOld = version !== undefined && version.localeCompare("2.34", "en", { numeric: true }) < 0;
  return isOld ? { kind: "glibc-too-old", version } : undefined;
}

/** Of another Node than this one, only its runner can tell. */
export function glibcProblemOf(node: string): Problem | undefined {
  return node === process.execPath ? glibcProblem() : undefined;
}

/** As the files of native modules name it. */
export function binaryPlatform(): string {
  const system = process.platform === "linux" && !glibcVersion() ? "linuxmusl" : process.platform;
  return `${system}-${process.arch}`;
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
  if (process.platform !== "linux") return undefined;
  if (!glibc) {
    // Without this, the report looks up the name of each open socket.
    Object.assign(process.report, { excludeNetwork: true });
    const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
    glibc = { version: header.glibcVersionRuntime };
  }
  return glibc.version;
}
