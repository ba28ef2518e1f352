import type { Site } from "../../common/protocol/runner.ts";
import type { RunnerClient } from "../../runner/client/connect.ts";
import { valueOf } from "../runner.ts";

/** Keeps the location's schedules and sensors ticking for as long as this client is connected. */
export async function resumeTriggers({ calls }: RunnerClient, site: Site): Promise<void> {
  await calls.attend();
  // Standard output has only `ready`, for scripts to wait on.
  for (const { kind, name } of valueOf(await calls.resumeTriggers(site))) {
    console.error(`Resumed the ${kind} ${name}.`);
  }
}
