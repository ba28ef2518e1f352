/** A scenario as it is typed, which may not make sense yet. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import { parseWhen, waysToSayWhen } from "../../common/model/simulation-words.ts";
import {
  maxRunMinutes,
  maxSimulatedHours,
  usualScenario,
  type Scenario,
  type Supposition,
} from "../../common/model/simulation.ts";

export interface SuppositionDraft {
  id: number;
  asset: string;
  partition: string;
  outcome: Supposition["outcome"];
  when: string;
}

export interface ScenarioDraft {
  hours: string;
  runMinutes: string;
  onlyOn: boolean;
  without: string[];
  suppositions: SuppositionDraft[];
}

export const firstDraft: ScenarioDraft = {
  hours: String(usualScenario.hours),
  runMinutes: String(usualScenario.runMinutes),
  onlyOn: false,
  without: [],
  suppositions: [],
};

/** Or else the first thing that is wrong with it, in words. */
export function scenarioOf(draft: ScenarioDraft, now: number): Scenario | string {
  const [hours, runMinutes] = [Number(draft.hours), Number(draft.runMinutes)];
  if (!(hours > 0 && hours <= maxSimulatedHours)) {
    return `The hours must be a number above 0, and at most ${maxSimulatedHours}.`;
  }
  if (!(runMinutes > 0 && runMinutes <= maxRunMinutes)) {
    return `The minutes of a run must be a number above 0, and at most ${maxRunMinutes}.`;
  }
  const suppositions: Supposition[] = [];
  for (const typed of draft.suppositions) {
    const asset = typed.asset.trim() as AssetKey;
    if (asset === "") return "Name the asset of each supposition.";
    const when = parseWhen(typed.when.trim() || "now", now);
    if (!when) return `"${typed.when}" is not a time. Write ${waysToSayWhen}.`;
    const partition = typed.partition.trim() || undefined;
    suppositions.push({ asset, partition, outcome: typed.outcome, when });
  }
  return { hours, runMinutes, suppositions, onlyOn: draft.onlyOn, without: draft.without };
}
