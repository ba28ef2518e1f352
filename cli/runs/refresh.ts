/** The work of `daglens refresh`. */
import { describeAge, describeRenewal } from "../../common/model/component-state.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { Refusal } from "../exit.ts";
import type { ChoiceFlags, ProjectFlags } from "../flags/project.ts";
import { oneLocation } from "../locations.ts";
import { runtimeFor, withRunner } from "../runner.ts";
import { printJson } from "../terminal/print.ts";
import { formatTable } from "../terminal/table.ts";
import { describeActivity } from "./display.ts";

type RefreshFlags = ProjectFlags & ChoiceFlags & { list?: boolean; json?: boolean };

export async function refreshStates(keys: string[], flags: RefreshFlags): Promise<void> {
  if (flags.list && keys.length > 0) throw new Refusal("Give either keys or --list.");
  const location = await oneLocation(flags);
  const site = { runtime: await runtimeFor(location, flags), location };
  const refresh = flags.list || keys.length > 0 ? keys : "all";
  const states = await withRunner(location.root, async ({ calls, on }) => {
    on("onImporting", ({ activity }) => activity && console.error(describeActivity(activity)));
    return valueOf(await calls.componentStates({ ...site, refresh }));
  });
  if (flags.json) return printJson(states);
  if (states.length === 0) return console.log("No component here has state to fetch.");
  const rows = states.map((it) => [it.key, describeAge(it, Date.now()), describeRenewal(it)]);
  console.log(formatTable(["STATE", "AGE", "REFRESHED"], rows));
}
