/** The subcommands that `daglens schedule` and `daglens sensor` share. */
import type { Command } from "commander";
import type { TriggerKind } from "../../common/model/trigger.ts";
import type * as Actions from "../automation/triggers.ts";
import { listLength } from "../flags/numbers.ts";
import { withChoiceFlag, withProjectFlags } from "../flags/project.ts";
import { defaultCommand } from "./default-command.ts";
import { onDemand } from "./on-demand.ts";

export const action = onDemand(() => import("../automation/triggers.ts"));

export interface TriggerCommands {
  test: Command;
  /** Adds a subcommand that is about one trigger. */
  addNamed: (verb: string, description: string) => Command;
}

export function addTriggerCommands(program: Command, kind: TriggerKind): TriggerCommands {
  const parent = program.command(kind).description(`list, turn on and off, and test ${kind}s`);
  const add = (verb: string, description: string): Command =>
    withChoiceFlag(
      withProjectFlags(verb === "list" ? defaultCommand(parent, verb) : parent.command(verb)),
    )
      .description(description)
      .option("--json", "print JSON");
  const addNamed = (verb: string, description: string): Command =>
    add(verb, description).argument("<name>", `the ${kind}`, (name) => ({ kind, name }));

  add("list", `list the ${kind}s, with their state and latest tick`).action(
    (flags: Actions.TriggerFlags) => action("listTriggers")(kind, flags),
  );
  addNamed("start", `turn a ${kind} on`).action(action("startTrigger"));
  addNamed("stop", `turn a ${kind} off, and keep its waiting run requests`).action(
    action("stopTrigger"),
  );
  addNamed("discard", `drop a ${kind}'s waiting run requests`).action(action("discardRequests"));
  addNamed("ticks", "list past ticks, newest first")
    .option("-n, --limit <count>", "how many ticks", listLength, 20)
    .action(action("listTicks"));
  const test = addNamed("test", "show what a tick would do, and change nothing").action(
    action("testTick"),
  );
  return { test, addNamed };
}
