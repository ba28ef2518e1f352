import { useEffect, useState } from "react";
import type { RunDetails, RunId } from "../../common/model/run.ts";
import type { RunEvent } from "../../common/model/run-event.ts";
import { host, onHost } from "../host/connection.ts";
import { messageOf, type Answer } from "../host/use-answer.ts";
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
    const ended = new AbortController();

    async function read(): Promise<void> {
      queued = false;
      const details = await host.run({ root, run });
      for (let more = true; more && !ended.signal.aborted;) {
        const events = details ? await host.events({ root, run, after }) : [];
        const failed = events.flatMap((event) =>
          event.type === "checked" && !event.passed ? event : [],
        );
        more = events.length > 0;
        after = events.at(-1)?.id ?? after;
        record = {
          details,
          lines: more ? record.lines.concat(events.flatMap(linesOf)) : record.lines,
          failedChecks:
            failed.length > 0 ? record.failedChecks.concat(failed) : record.failedChecks,
        };
        setAnswer({ state: "ready", value: record });
        // A step that never stops printing must not keep the others' states from being read.
        if (isQueued()) return;
      }
    }

    const isQueued = (): boolean => queued;
    function catchUp(): void {
      if (queued) return;
      queued = true;
      reading = reading
        .then(read)
        .catch((error: unknown) => setAnswer({ state: "failed", message: messageOf(error) }));
    }

    const subscription = onHost("onRunChanged", ({ summary }) => summary.id === run && catchUp());
    catchUp();
    return () => {
      ended.abort();
      subscription.dispose();
    };
  }, [root, run, attempt]);
  return answer;
}
