/** The work of `daglens simulate`. */
import { counted } from "../../common/model/counted.ts";
import { errorHeadline, userFrame } from "../../common/model/python-error.ts";
import {
  describeCause,
  describeFailure,
  describePretendRun,
  describeRole,
  describeSimulation,
  runsOf,
  toTheMinute,
} from "../../common/model/simulation-words.ts";
import type {
  Scenario,
  SimulatedTrigger,
  Simulation,
  Supposition,
} from "../../common/model/simulation.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { oneLocation } from "../locations.ts";
import { runtimeFor, withRunner } from "../runner.ts";
import { colors } from "../terminal/colors.ts";
import { printJson } from "../terminal/print.ts";
import { formatTable } from "../terminal/table.ts";
import type { TriggerFlags } from "./triggers.ts";

type SimulateFlags = TriggerFlags &
  Omit<Scenario, "suppositions"> &
  Partial<Record<Supposition["outcome"], Supposition[]>>;

export async function showSimulation(flags: SimulateFlags): Promise<void> {
  const { hours, runMinutes, onlyOn, without, materialized = [], fails = [] } = flags;
  const scenario = {
    hours,
    runMinutes,
    onlyOn,
    without,
    suppositions: [...materialized, ...fails],
  };
  const location = await oneLocation(flags);
  const runtime = await runtimeFor(location, flags);
  const simulation = await withRunner(location.root, async ({ calls }) =>
    valueOf(await calls.simulate({ runtime, location, scenario })),
  );
  if (flags.json) return printJson(simulation);
  const parts = [
    tableOfRuns(simulation),
    tableOfTriggers(simulation),
    ...simulation.triggers.map(failuresOf),
    ...simulation.notices,
    describeSimulation(simulation),
  ];
  console.log(parts.filter(Boolean).join("\n\n"));
}

function tableOfRuns({ runs }: Simulation): string | undefined {
  const rows = runs.map((run) => {
    const failure = describeFailure(run);
    const what = describePretendRun(run) + (failure ? colors.red(`  ✗ ${failure}`) : "");
    return [toTheMinute(run.at), describeCause(run.cause), what];
  });
  return rows.length > 0 ? formatTable(["TIME", "CAUSE", "RUN"], rows) : undefined;
}

function tableOfTriggers(simulation: Simulation): string {
  const rows = simulation.triggers.map((trigger) => [
    trigger.name,
    trigger.role === "played" ? String(runsOf(simulation, trigger).length) : "",
    describeRole(trigger),
  ]);
  if (rows.length === 0) return "There are no schedules, sensors or automation conditions.";
  return formatTable(["SCHEDULE OR SENSOR", "LAUNCHES", "STATE"], rows);
}

function failuresOf({ name, failures }: SimulatedTrigger): string | undefined {
  if (!failures) return undefined;
  const { count, at, error } = failures;
  const frame = userFrame(error);
  const place = frame ? `${frame.file}:${frame.line}: ` : "";
  const headline = `${name} fails ${counted(count, "tick")}, the first at ${toTheMinute(at)}.`;
  return `${colors.red(headline)}\n  ${place}${errorHeadline(error)}`;
}
