import { rememberChoices } from "../../app/launch/memory.ts";
import { withSavedConfig } from "../../app/launch/saved-config.ts";
import type { Selection } from "../../common/model/run.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { launchOptions, savedConfigOf, type LaunchFlags } from "../flags/launch.ts";
import { oneLocation } from "../locations.ts";
import { requestedAt, runtimeFor, withRunner } from "../runner.ts";
import { followToEnd } from "./follow.ts";

export async function launch(selection: Selection, flags: LaunchFlags): Promise<void> {
  const options = launchOptions(flags);
  const location = await oneLocation(flags, selection);
  const runtime = await runtimeFor(location, flags);
  const spec = await withSavedConfig({ location, selection, ...options }, savedConfigOf(flags));
  await withRunner(location.root, (runner) =>
    followToEnd(runner, async () => {
      const run = valueOf(await runner.calls.launch({ runtime, spec, requestedAt }));
      if (flags.remember) rememberChoices(spec);
      return run;
    }),
  );
}
