/** The lenses of pipelines and solids, which have a mode to choose. */
import type { PipelineChoices, RunSpec } from "../../../common/model/run.ts";
import type { Op, OpJob } from "../../analysis/dagster/model.ts";
import type { Pipeline } from "../../analysis/dagster/pipeline-model.ts";
import { action, label, title, type Action, type LensContext } from "./lens.ts";

// More modes or presets than this would not fit on one line.
const maxChoicesInRow = 4;

/** The runner refuses to choose among several modes, so a lens that names none takes the first. */
export function usualMode({ pipeline }: OpJob): string | undefined {
  const [first, other] = pipeline?.modes ?? [];
  return other ? first?.name : undefined;
}

export function pipelineActions(
  { location }: LensContext,
  name: string,
  { modes, presets }: Pipeline,
): Action[] {
  const launch = (text: string, choices: PipelineChoices, icon?: string): Action =>
    action(title(text, icon), "daglens.launch", {
      location,
      selection: { kind: "job", name, ...choices },
    });
  const ofModes =
    modes.length > 1
      ? modes.map(({ name: mode }) => launch(`Run in ${mode}`, { mode }, "play"))
      : [launch("Run pipeline", {}, "play")];
  const ofPresets = presets.flatMap(({ name: preset }) =>
    preset === undefined ? [] : launch(`Preset ${preset}`, { preset }),
  );
  return [...shortened(ofModes), ...shortened(ofPresets)];
}

function shortened(actions: Action[]): Action[] {
  const more = actions.length - maxChoicesInRow;
  return more > 0 ? [...actions.slice(0, maxChoicesInRow), label(`and ${more} more`)] : actions;
}

/** Its inputs come from the launch form. It borrows the modes of a pipeline that uses it. */
export function runAlone(
  { analysis, location }: LensContext,
  { name }: Op,
  mode?: string,
): Action[] {
  const run: RunSpec = { location, selection: { kind: "job", name, mode } };
  // The runner would take the name for the pipeline that also has it.
  const isTaken = analysis.repository.jobs.some(({ definition }) => definition.name === name);
  return name === undefined || isTaken ? [] : [action("Run alone…", "daglens.launchForm", run)];
}
