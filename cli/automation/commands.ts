/** The subcommands that `daglens schedule` and `daglens sensor` share. */
import type { Command } from "commander";
import type { TriggerKind } from "../../common/model/trigger.ts";
import { count } from "../commands/runs.ts";
import { withLocationFlags } from "../location.ts";
import { withPythonFlag } from "../runner.ts";
import type * as Actions from "./triggers.ts";

export interface TriggerCommands {
  test: Command;
  /** Adds a subcommand that is about one trigger. */
  addNamed: (verb: string, description: string) => Command;
}

export function addTriggerCommands(program: Command, kind: TriggerKind): TriggerCommands {
  const parent = program.command(kind).description(`list, turn on and off, and test ${kind}s`);
  const add = (verb: string, description: string): Command =>
    withPythonFlag(withLocationFlags(parent.command(verb, { isDefault: verb === "list" })))
      .description(description)
      .option("--location <name>", "the code location, where there are several")
      .option("--json", "for programs");
  const addNamed = (verb: string, description: string): Command =>
    add(verb, description).argument("<name>", `the ${kind}`, (name) => ({ kind, name }));

  add("list", `list the ${kind}s, with their state and latest tick`).action(
    (flags: Actions.TriggerFlags) => action("listTriggers")(kind, flags),
  );
  addNamed("start", `turn a ${kind} on`).action(action("startTrigger"));
  addNamed("stop", `turn a ${kind} off, and drop the runs that it has waiting`).action(
    action("stopTrigger"),
  );
  addNamed("ticks", "list past ticks, newest first")
    .option("-n, --limit <count>", "how many ticks", count, 20)
    .action(action("listTicks"));
  const test = addNamed("test", "show what a tick would do, and change nothing").action(
    action("testTick"),
  );
  return { test, addNamed };
}

/** Loaded on demand, since wording a cron takes libraries that would slow every launch. */
export function action(name: keyof typeof Actions): (...values: unknown[]) => Promise<void> {
  return async (...values) => {
    const actions = await import("./triggers.ts");
    await (actions[name] as (...values: unknown[]) => Promise<void>)(...values);
  };
}
