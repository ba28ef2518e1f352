import type { Selection } from "../../common/model/run.ts";
import { oneLocation } from "../locations.ts";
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
