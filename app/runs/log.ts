/** What a run's steps logged and printed, as lines. */
import { LogLevel, type StoredEvent } from "../../common/model/run-event.ts";
import type { RunDetails } from "../../common/model/run.ts";
import { stepName } from "../../common/model/step.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";

export interface LogEntry {
  step?: string;
  /** Absent for what was printed. */
  level?: LogLevel;
  /** It may have several lines. */
  text: string;
}

/** Printed text counts as `info`, and Dagster's own remarks as `debug`. */
export async function readLog(
  calls: RunnerCalls,
  { summary, steps }: RunDetails,
  least: LogLevel,
): Promise<LogEntry[]> {
  const names = new Map(steps.map((step) => [step.key, stepName(step)]));
  const rank = (level: LogLevel): number => LogLevel.options.indexOf(level);
  const entryOf = (event: StoredEvent): LogEntry[] => {
    if (event.type !== "logged" && event.type !== "printed") return [];
    const level = event.type === "logged" ? event.level : undefined;
    const counted = event.type === "logged" && event.engine ? "debug" : (level ?? "info");
    const step = event.step && (names.get(event.step) ?? event.step);
    return rank(counted) < rank(least) ? [] : [{ step, level, text: event.text }];
  };
  const pages: LogEntry[][] = [];
  for (let after: number | undefined = 0; after !== undefined;) {
    const events: StoredEvent[] = await calls.events({ run: summary.id, after });
    pages.push(events.flatMap(entryOf));
    after = events.at(-1)?.id;
  }
  return pages.flat();
}
