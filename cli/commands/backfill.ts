import { InvalidArgumentError, Option, type Command } from "commander";
import { gapStates, type GapState } from "../../common/model/backfill.ts";
import { withConfigFlags } from "../flags/launch.ts";
import { withChoiceFlag, withPythonFlag } from "../flags/project.ts";
import { withSelectionFlags } from "../flags/selection.ts";
import { defaultCommand } from "./default-command.ts";
import { onDemand } from "./on-demand.ts";

const action = onDemand(() => import("../partitions/backfill.ts"));

export function addBackfillCommand(program: Command): void {
  const backfill = program
    .command("backfill")
    .description("run a range of partitions in dependency order");
  const which = ["[backfill]", "the start of a backfill's id; the latest by default"] as const;

  withConfigFlags(withSelectionFlags(defaultCommand(backfill, "start")))
    .description("start a backfill, and wait for its end")
    .option("--from <key>", "the first partition; the oldest by default")
    .option("--to <key>", "the last partition; the latest by default")
    .addOption(new Option("--all", "every partition").conflicts(["from", "to"]))
    .option(
      "--only <states>",
      `only partitions in these states, with commas: ${gapStates.join(", ")}`,
      states,
    )
    .option(
      "--parallel <runs>",
      "how many runs at a time; by default one for each core, up to 8",
      Number,
    )
    .option("--dry-run", "show what would run, and run nothing")
    .action(action("startBackfill"));
  withChoiceFlag(backfill.command("list"))
    .description("list backfills, newest first")
    .option("--json", "print JSON")
    .action(action("listBackfills"));
  withChoiceFlag(backfill.command("cancel"))
    .description("cancel a backfill, and wait until its runs have ended")
    .argument(...which)
    .option("--json", "print JSON")
    .action(action("cancelBackfill"));
  withPythonFlag(withChoiceFlag(backfill.command("resume")))
    .alias("retry")
    .description("run the rest of a backfill, and what failed, with the code as it is now")
    .argument(...which)
    .option("--json", "print JSON")
    .action(action("resumeBackfill"));
}

function states(text: string): GapState[] {
  return text.split(",").map((name) => {
    const state = gapStates.find((known) => known === name.trim());
    if (!state) throw new InvalidArgumentError(`Choose among ${gapStates.join(", ")}.`);
    return state;
  });
}
