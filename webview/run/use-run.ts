import { useEffect, useState } from "react";
import type { RunEvent, StoredEvent } from "../../common/model/run-event.ts";
import type { RunDetails, RunId } from "../../common/model/run.ts";
import { answerOf, type Answer } from "../host/answer.ts";
import { host, onHost } from "../host/connection.ts";
import { linesOf, type LogLine } from "./log-lines.ts";

export type FailedCheck = Extract<RunEvent, { type: "checked" }>;

export interface RunRecord {
  /** Undefined if history has no such run. */
  details: RunDetails | undefined;
  lines: LogLine[];
  failedChecks: FailedCheck[];
}

/** Reads a run and its events, and catches up whenever the host says that it has changed. */
export function useRun(root: string, run: RunId, attempt: number): Answer<RunRecord> {
  const [answer, setAnswer] = useState<Answer<RunRecord>>({ state: "loading" });
  useEffect(() => {
    let record: RunRecord = { details: undefined, lines: [], failedChecks: [] };
    let after = 0;
    let reading = Promise.resolve();
    let queued = false;
    let watched = true;

    /** Reads one page at a time, so that a step that never stops printing cannot hide its state. */
    async function read(): Promise<void> {
      queued = false;
      const details = await host.run({ root, run });
      const events = details ? await host.events({ root, run, after }) : [];
      if (!watched) return;
      record = withEvents({ ...record, details }, events);
      after = events.at(-1)?.id ?? after;
      setAnswer({ state: "ready", value: record });
      if (events.length > 0) catchUp();
    }

    function catchUp(): void {
      if (queued) return;
      queued = true;
      reading = reading.then(async () => {
        const outcome = await answerOf(read());
        if (watched && outcome.state === "failed") setAnswer(outcome);
      });
    }

    const subscription = onHost("onRunChanged", ({ summary }) => summary.id === run && catchUp());
    catchUp();
    return () => {
      watched = false;
      subscription.dispose();
    };
  }, [root, run, attempt]);
  return answer;
}

function withEvents(record: RunRecord, events: StoredEvent[]): RunRecord {
  if (events.length === 0) return record;
  const failed = events.flatMap((event) =>
    event.type === "checked" && !event.passed ? event : [],
  );
  return {
    ...record,
    lines: record.lines.concat(events.flatMap(linesOf)),
    failedChecks: record.failedChecks.concat(failed),
  };
}
