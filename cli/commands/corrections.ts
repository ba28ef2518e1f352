import { Option, type Command } from "commander";
import { withChoiceFlag, withProjectFlags } from "../flags/project.ts";
import { withRemovalFlags } from "../flags/removal.ts";
import { defaultCommand } from "./default-command.ts";
import { onDemand } from "./on-demand.ts";

const action = onDemand(() => import("../corrections/corrections.ts"));
const located = (command: Command): Command => withChoiceFlag(withProjectFlags(command));

export function addCorrectionCommands(program: Command): void {
  const partitions = program
    .command("partitions")
    .description("list, add and delete dynamic partitions");
  const set = ["<name>", "the name of the set, or of an asset or job that uses it"] as const;
  located(defaultCommand(partitions, "list"))
    .description("list each set of dynamic partitions, with its keys")
    .option("--json", "print JSON")
    .action(action("listSets"));
  located(partitions.command("add"))
    .description("add keys to a set of dynamic partitions")
    .argument(...set)
    .argument("<keys...>", "the keys to add")
    .option("--json", "print JSON")
    .action(action("addPartitions"));
  withRemovalFlags(located(partitions.command("delete")))
    .description("delete keys from a set of dynamic partitions")
    .argument(...set)
    .argument("<keys...>", "the keys to delete")
    .action(action("deletePartitions"));

  const collect = (key: string, keys: string[] = []): string[] => [...keys, key];
  located(program.command("report"))
    .description("record that an asset was materialized, and run nothing")
    .argument("<asset>", "the asset's key; the asset may be external")
    .option("--partition <key>", "the partition; may be repeated", collect)
    .addOption(
      new Option("--partition-range <from...to>", "a range of partitions").conflicts("partition"),
    )
    .option("--metadata <json>", `a JSON object, such as '{"rows": 49}'`)
    .option("--json", "print JSON")
    .action(action("report"));

  const wipe = located(program.command("wipe"))
    .description("remove the materializations, observations and check results of assets")
    .argument("[assets...]", "selections or keys, even of assets that are no longer in the code")
    .option("--all", "every asset in the Dagster instance, including other projects'");
  withRemovalFlags(wipe).action(action("wipe"));
}
