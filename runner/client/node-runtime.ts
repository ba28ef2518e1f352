/** Picks the Node that the runner starts on. better-sqlite3 crashes outright on an unfit one. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Outcome } from "../../common/protocol/problem.ts";

export function runnerNode(dist: string, version = process.versions.node): Outcome<string> {
  if (Number.parseInt(version) >= 22) return { ok: true, value: process.execPath };
  const fetchedBySetUp = join(dist, "..", ".tools", "node", "bin", "node");
  return existsSync(fetchedBySetUp)
    ? { ok: true, value: fetchedBySetUp }
    : { ok: false, problem: { kind: "node-too-old", version } };
}
