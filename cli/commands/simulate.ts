import { InvalidArgumentError, type Command } from "commander";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { parseWhen, waysToSayWhen } from "../../common/model/simulation-words.ts";
import {
  maxRunMinutes,
  maxSimulatedHours,
  usualScenario,
  type Supposition,
} from "../../common/model/simulation.ts";
import { wholeNumber } from "../flags/numbers.ts";
import { withChoiceFlag, withProjectFlags } from "../flags/project.ts";
import { onDemand } from "./on-demand.ts";

const action = onDemand(() => import("../automation/simulate.ts"));

export function addSimulateCommand(program: Command): void {
  const { hours, runMinutes } = usualScenario;
  const command = program
    .command("simulate")
    .description("list the runs that schedules and automation conditions would launch")
    .option("--hours <count>", "how far ahead", wholeNumber(1, maxSimulatedHours), hours)
    .option(
      "--materialized <asset@time>",
      "suppose a run of the asset then, as in orders@+2h or sales[east]@14:30",
      supposing("materialized"),
    )
    .option("--fails <asset@time>", "suppose a failed run of the asset then", supposing("fails"))
    .option(
      "--run-minutes <count>",
      "how long each run takes",
      wholeNumber(1, maxRunMinutes),
      runMinutes,
    )
    .option("--only-on", "leave out the schedules and sensors that are off")
    .option("--without <name>", "leave out this schedule or sensor", addTo)
    .option("--json", "print JSON");
  withChoiceFlag(withProjectFlags(command)).action(action("showSimulation"));
}

function addTo(name: string, earlier: string[] = []): string[] {
  return [...earlier, name];
}

function supposing(outcome: Supposition["outcome"]) {
  return (text: string, earlier: Supposition[] = []): Supposition[] => {
    const [, asset, partition, time = "now"] =
      /^(.+?)(?:\[(.+)\])?(?:@([^@\]]*))?$/.exec(text) ?? [];
    const when = parseWhen(time, Date.now());
    if (asset && when) return [...earlier, { asset: asset as AssetKey, partition, outcome, when }];
    throw new InvalidArgumentError(`It must be ASSET@TIME, with a time such as ${waysToSayWhen}.`);
  };
}
