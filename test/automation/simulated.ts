/** A project to simulate, in a runner whose clock stands at 00:30 UTC on 2 January 2025. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import {
  describeCause,
  describeFailure,
  describePretendRun,
} from "../../common/model/simulation-words.ts";
import {
  usualScenario,
  type Scenario,
  type Simulation,
  type Supposition,
} from "../../common/model/simulation.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { project as newProject } from "../support/fixtures.ts";
import { dedent, definitions, type Options } from "../support/project.ts";
import { Automated } from "./automated.ts";

export const conditionSensor = "default_automation_condition_sensor";
export const hourMs = 3_600_000;

export async function simulated(source: string, options: Options = {}) {
  const preamble = "import os, time\nWhen = dg.AutomationCondition";
  const project = newProject(definitions(`${preamble}\n${dedent(source)}`), options);
  const automated = new Automated(project);
  automated.setClock("2025-01-02T00:30Z");
  await automated.startRunner();
  await automated.openWindow();
  const trySimulate = async (given: Partial<Scenario>) => {
    const scenario = { ...usualScenario, suppositions: [], ...given };
    return (await project.runner()).calls.simulate({ ...project.site, scenario });
  };
  const simulate = async (given: Partial<Scenario>) => valueOf(await trySimulate(given));
  return { project, automated, start: automated.now, simulate, trySimulate };
}

export function supposing(asset: string, outcome: Supposition["outcome"], hours: number) {
  return { asset: asset as AssetKey, outcome, when: { afterMs: hours * hourMs } };
}

/** A line for each run, with its time in UTC. */
export function outline({ runs }: Simulation) {
  return runs.map((run) => {
    const cause = describeCause(run.cause).replace(conditionSensor, "condition");
    const what = [describePretendRun(run), describeFailure(run)].filter(Boolean).join(", ");
    return `${new Date(run.at).toISOString().slice(11, 16)} ${cause}: ${what}`;
  });
}
