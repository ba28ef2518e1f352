/** The rows of the timeline, and the marks of its axis. */
import type { Tone } from "../../common/model/appearance.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { describeCause, describeRole, runsOf } from "../../common/model/simulation-words.ts";
import type { PretendRun, Simulation } from "../../common/model/simulation.ts";

export interface Lane {
  id: string;
  title: string;
  note?: string;
  asset?: AssetKey;
  runs: PretendRun[];
}

const hourMs = 3_600_000;
const stepHours = [1 / 12, 0.25, 1, 3, 6, 12, 24, 48, 7 * 24, 30 * 24, 90 * 24, 366 * 24];

export function triggerLanes(simulation: Simulation): Lane[] {
  const byHand = (["under-way", "supposition"] as const).flatMap((kind) => {
    const runs = simulation.runs.filter(({ cause }) => cause.kind === kind);
    return runs.length > 0 ? { id: kind, title: describeCause({ kind }), runs } : [];
  });
  const played = simulation.triggers.filter(({ role }) => role === "played");
  return [
    ...byHand,
    ...played.map((trigger) => ({
      id: `${trigger.kind} ${trigger.name}`,
      title: trigger.name,
      note: describeRole(trigger),
      runs: runsOf(simulation, trigger),
    })),
  ];
}

/** In the order in which they are first built. */
export function assetLanes({ runs }: Simulation): Lane[] {
  const pairs = runs.flatMap((run) => run.assets.map(({ asset }) => ({ asset, run })));
  return [...Map.groupBy(pairs, ({ asset }) => asset)].map(([asset, own]) => ({
    id: `asset ${asset}`,
    title: asset,
    asset,
    runs: own.map(({ run }) => run),
  }));
}

/** In an asset's lane, only that asset's failure shows. */
export function toneOf({ cause, failed }: PretendRun, asset?: AssetKey): Tone {
  if (failed.some((cells) => asset === undefined || cells.asset === asset)) return "bad";
  return "name" in cause ? "good" : "busy";
}

/** Round local times, at most `most` of them. */
export function axisMarks(from: number, until: number, most: number): number[] {
  const hours = stepHours.find((step) => (until - from) / (step * hourMs) <= most) ?? Infinity;
  const marks: number[] = [];
  for (let steps = 0; steps * hours * hourMs <= until - from + 25 * hourMs; steps++) {
    // By the wall clock, so that daylight saving does not shift them.
    const time = new Date(from).setHours(0, Math.round(steps * hours * 60), 0, 0);
    if (time >= from && time <= until && time !== marks.at(-1)) marks.push(time);
  }
  return marks;
}
