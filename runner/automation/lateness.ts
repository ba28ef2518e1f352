/** Decides what becomes of a schedule's times that have passed. At most one fires unasked. */
import type { TriggerFacts } from "../python/contract/automation.ts";
import type { TriggerRecord } from "../store/trigger-store.ts";

// Covers a restart or a busy machine. Any later, and the user may no longer want the run.
const maxLatenessMs = 5 * 60_000;
// A daemon that is alive ticks within seconds. One that was just killed still looks alive.
const daemonGraceMs = 2 * 60_000;

export interface Verdict {
  /** The time that is due, and who fires it. */
  due?: { time: number; by: "us" | "daemon" | "daemon-soon" };
  missed: number[];
  settledAt: number;
}

/** `overtaken` are the times of an earlier timetable, up to its edit. They are only ever offered. */
export function judgeTimes(
  record: Pick<TriggerRecord, "settledAt">,
  {
    past,
    overtaken = [],
    daemon,
  }: Pick<TriggerFacts, "past" | "daemon"> & { overtaken?: number[] },
  now: number,
): Verdict {
  const time = past.findLast((each) => now - each <= maxLatenessMs);
  const missed = [...overtaken, ...past].filter(
    (each) => each !== time && !daemon.ticks.includes(each),
  );
  // A clock that was put back must not bring the same times round again.
  const settledAt = Math.max(record.settledAt, now);

  if (time === undefined) return { missed, settledAt };
  if (daemon.ticks.includes(time)) return { due: { time, by: "daemon" }, missed, settledAt };
  if (daemon.active && now - time < daemonGraceMs) {
    return { due: { time, by: "daemon-soon" }, missed, settledAt: time - 1 };
  }
  return { due: { time, by: "us" }, missed, settledAt };
}
