import type { Selection } from "../../common/model/run.ts";
import { launchOptions, type LaunchFlags } from "../flags/launch.ts";
import { oneLocation } from "../locations.ts";
import { runtimeFor, valueOf, withRunner } from "../runner.ts";
import { followToEnd } from "./follow.ts";

export async function launch(selection: Selection, flags: LaunchFlags): Promise<void> {
  const options = launchOptions(flags);
  const location = await oneLocation(flags, selection);
  const runtime = runtimeFor(location, flags);
  await withRunner(location.root, (runner) =>
    followToEnd(runner, async () =>
      valueOf(await runner.calls.launch({ runtime, spec: { location, selection, ...options } })),
    ),
  );
}
