import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { RunEvent, StoredEvent } from "../../common/model/run-event.ts";
import type { RunDetails, RunId } from "../../common/model/run.ts";
import { extension } from "../extension-link/connection.ts";
import { linesOf, type LogLine } from "./log-lines.ts";

export type FailedCheck = Extract<RunEvent, { type: "checked" }>;

export interface RunRecord {
  /** Undefined if history has no such run. */
  details: RunDetails | undefined;
  lines: LogLine[];
  failedChecks: FailedCheck[];
  /** The last event that has been read, and whether more may follow at once. */
  after: number;
  mayHaveMore: boolean;
}

const unread: RunRecord = {
  details: undefined,
  lines: [],
  failedChecks: [],
  after: 0,
  mayHaveMore: false,
};

/** Reads one page of events at a time, so that a step that never stops printing cannot hide its state. */
export function useRun(root: string, run: RunId): UseQueryResult<RunRecord> {
  return useQuery({
    queryKey: ["run", run],
    queryFn: async ({ client, queryKey }): Promise<RunRecord> => {
      const known = client.getQueryData<RunRecord>(queryKey) ?? unread;
      const details = await extension.run({ root, run });
      const events = details ? await extension.events({ root, run, after: known.after }) : [];
      return withEvents({ ...known, details, mayHaveMore: events.length > 0 }, events);
    },
    refetchInterval: ({ state }) => (state.data?.mayHaveMore && !state.error ? 1 : false),
    refetchIntervalInBackground: true,
    structuralSharing: false,
  });
}

function withEvents(record: RunRecord, events: StoredEvent[]): RunRecord {
  if (events.length === 0) return record;
  const failed = events.flatMap((event) =>
    event.type === "checked" && !event.passed ? event : [],
  );
  return {
    ...record,
    after: events.at(-1)?.id ?? record.after,
    lines: record.lines.concat(events.flatMap(linesOf)),
    failedChecks: record.failedChecks.concat(failed),
  };
}
