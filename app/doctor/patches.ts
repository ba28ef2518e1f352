/** Words what becomes of the worker's patches of Dagster. A skipped one only costs time. */
import { findingOf, type Finding } from "../../common/protocol/checkup.ts";
import type { Patch } from "./probes.ts";

export function patchFindings(patches: Patch[]): Finding[] {
  const reasons = new Set(patches.flatMap(({ skipped }) => skipped ?? []));
  const applied = patches.filter(({ skipped }) => skipped === undefined);
  const needed = applied.filter((patch) => patch.needed);
  const forSpeed = applied.filter((patch) => !patch.needed);
  return [
    { ...findingOf("patches", `${needed.length} needed`), message: `Applied: ${namesOf(needed)}.` },
    ...(forSpeed.length > 0 ? [speedFinding(forSpeed)] : []),
    ...[...reasons].map((reason) => skipFinding(patches, reason)),
  ];
}

function speedFinding(applied: Patch[]): Finding {
  const message = `Applied: ${namesOf(applied)}.`;
  return { ...findingOf("patches", `${applied.length} for speed`), message };
}

function skipFinding(patches: Patch[], reason: string): Finding {
  const skipped = patches.filter((patch) => patch.skipped === reason);
  const message = `Skipped, since ${reason}: ${namesOf(skipped)}. Runs are slower, with the same results.`;
  return { ...findingOf("patches", `${skipped.length} skipped`), message };
}

function namesOf(patches: Patch[]): string {
  return patches.map(({ name }) => name).join(", ");
}
