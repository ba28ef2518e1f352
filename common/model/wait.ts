/** Why a step is standing still, in words. */
import { describeRemoteWait } from "./remote.ts";
import type { Wait } from "./run-event.ts";

const maxRunsNamed = 3;

export function describeWait(wait: Wait, nameFile: (file: string) => string): string {
  switch (wait.on) {
    case "lock":
      return `waiting for the lock on ${nameFile(wait.path)}`;
    case "pool":
      return `waiting for a place in the pool ${wait.pool}`;
    case "runs": {
      const named = wait.runs.slice(0, maxRunsNamed).map((id) => id.slice(0, 8));
      return [
        `waiting under ${wait.limit}`,
        ...(named[0] ? [`behind ${named.join(", ")}`] : []),
      ].join(", ");
    }
    case "backfill":
      return `waiting for the backfill ${wait.backfill} to build its inputs`;
    case "debugger":
      return `waiting for a debugger on port ${wait.port}`;
    default:
      return describeRemoteWait(wait);
  }
}
