import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Selection } from "../../common/model/run.ts";
import { Refusal } from "../exit.ts";
import { resolveLocations, type LocationFlags } from "../location.ts";
import { runtimeFor, valueOf, withRunner } from "../runner.ts";
import { followToEnd } from "./follow.ts";
import { launchOptions, type LaunchFlags } from "./launch-flags.ts";

export async function launch(selection: Selection, flags: LaunchFlags): Promise<void> {
  const options = launchOptions(flags);
  const location = await oneLocation(flags);
  const runtime = runtimeFor(location, flags);
  await withRunner(location.root, (runner) =>
    followToEnd(runner, async () =>
      valueOf(await runner.calls.launch({ runtime, spec: { location, selection, ...options } })),
    ),
  );
}

export async function oneLocation(
  flags: LocationFlags & { location?: string },
): Promise<CodeLocation> {
  const all = await resolveLocations(flags);
  const [location, another] = all.filter(({ name }) => name === (flags.location ?? name));
  if (location && !another) return location;
  const names = all.map(({ name }) => name).join(", ");
  throw new Refusal(
    `Choose one code location with --location, -f or -m. The project has: ${names}.`,
  );
}
