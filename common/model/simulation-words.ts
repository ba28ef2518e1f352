/** The words of a simulation, going in and coming out, for the terminal and the page. */
import { counted } from "./counted.ts";
import type { Cause, PretendRun, SimulatedTrigger, Simulation, When } from "./simulation.ts";
import { describeInterval } from "./trigger-words.ts";
import type { Cells } from "./trigger.ts";

const unitMs = { m: 60_000, h: 3_600_000, d: 86_400_000 };
const maxNamed = 4;

export const waysToSayWhen = "now, +90m, +2h, +1d, 14:30 or 2025-06-02T14:30";

/** A time of day is its next one. Times are local, unless they have an offset. */
export function parseWhen(text: string, now: number): When | undefined {
  if (text === "now") return { afterMs: 0 };
  const [, amount, unit] = /^\+(\d+(?:\.\d+)?)([mhd])$/.exec(text) ?? [];
  if (unit) return { afterMs: Math.round(Number(amount) * unitMs[unit as keyof typeof unitMs]) };
  const [, hour, minute] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text) ?? [];
  if (minute) {
    const on = (days: number): number => {
      const day = new Date(now);
      day.setDate(day.getDate() + days);
      return day.setHours(Number(hour), Number(minute), 0, 0);
    };
    return { at: on(0) >= now ? on(0) : on(1) };
  }
  const [, date] = /^(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d(:\d\d)?(Z|[+-]\d\d:\d\d)?$/.exec(text) ?? [];
  const at = date ? Date.parse(text.replace(" ", "T")) : NaN;
  // JavaScript would take the 30th of February for a day in March.
  const exists = !Number.isNaN(at) && new Date(`${date}Z`).toISOString().startsWith(`${date}`);
  return exists ? { at } : undefined;
}

/** As 2025-06-02 14:30, in local time. */
export function toTheMinute(time: number): string {
  return new Date(time).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
}

export function describeSimulation({ from, until, runs }: Simulation): string {
  const launched = runs.filter(({ cause }) => "name" in cause);
  const backfills = launched.filter(({ isBackfill }) => isBackfill).length;
  const what = [
    launched.length === 0 ? "No run" : counted(launched.length - backfills, "run"),
    ...(backfills > 0 ? [counted(backfills, "backfill")] : []),
  ];
  const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  const span = `${toTheMinute(from)} and ${toTheMinute(until)} (${zone})`;
  return `${what.join(" and ")} would be launched between ${span}.`;
}

export function describeCause(cause: Cause): string {
  if ("name" in cause) return cause.name;
  return cause.kind === "supposition" ? "supposed" : "under way";
}

export function describePretendRun({ job, isBackfill, assets, checks }: PretendRun): string {
  const built = new Set(assets.map(({ asset }) => asset));
  const alone = checks.filter(({ asset }) => !built.has(asset));
  const names = few([...assets.map(nameOf), ...alone.map(({ asset, name }) => `${asset}:${name}`)]);
  if (isBackfill) return `backfill of ${names}`;
  return job && names ? `${job} (${names})` : (job ?? names);
}

export function describeFailure({ assets, failed }: PretendRun): string | undefined {
  if (failed.length === 0) return undefined;
  const [all, lost] = [assets.map(nameOf), failed.map(nameOf)];
  return String(all) === String(lost) ? "fails" : `fails to build ${few(lost)}`;
}

/** What became of a trigger, and what was taken for granted about it. */
export function describeRole({ role, state, sampledSeconds }: SimulatedTrigger): string {
  if (role === "unforeseen") return `${state}, cannot be foreseen`;
  if (role === "left-out") return `${state}, left out`;
  const played = state === "on" ? state : `${state}, played as if on`;
  if (sampledSeconds === undefined) return played;
  return `${played}, its custom condition asked ${describeInterval(sampledSeconds).toLowerCase()}`;
}

export function runsOf({ runs }: Simulation, { kind, name }: SimulatedTrigger): PretendRun[] {
  return runs.filter(({ cause }) => "name" in cause && cause.kind === kind && cause.name === name);
}

function nameOf({ asset, partitions }: Cells): string {
  if (partitions.length === 0) return asset;
  return `${asset}[${partitions.length > 2 ? counted(partitions.length, "partition") : partitions.join(", ")}]`;
}

function few(names: string[]): string {
  const more = names.length - maxNamed;
  return more > 1 ? `${names.slice(0, maxNamed).join(", ")} and ${more} more` : names.join(", ");
}
