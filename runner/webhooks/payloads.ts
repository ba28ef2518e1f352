/** What a receiver is told of a run that has ended. Config stays out, since it may hold secrets. */
import { errorHeadline } from "../../common/model/python-error.ts";
import type { StoredEvent } from "../../common/model/run-event.ts";
import type { RunRecord } from "../store/run-table.ts";

export interface Payload {
  type: string;
  timestamp: string;
  data: object;
}

export function payloadsOf({ summary, tags, error }: RunRecord, events: StoredEvent[]): Payload[] {
  const { id, title, partition, state, startedAt, endedAt = startedAt } = summary;
  const run = { id, title, partition, tags };
  const iso = (at: number): string => new Date(at).toISOString();

  const checks = events.flatMap((event) => {
    if (event.type !== "checked" || event.passed) return [];
    const { asset, name, severity, description } = event;
    const check = { asset, name, severity, description };
    return { type: "check.failed", timestamp: iso(event.at), data: { run, check } };
  });
  const failures = events.flatMap((event) =>
    event.type === "failed" ? { step: event.step, error: errorHeadline(event.error) } : [],
  );
  const data = { run, startedAt: iso(startedAt), failures, error: error && errorHeadline(error) };
  return [...checks, { type: `run.${state}`, timestamp: iso(endedAt), data }];
}
