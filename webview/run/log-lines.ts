/** Turns a run's events into one stream of lines: prints, logs, results and the engine's remarks. */
import { formatDuration } from "../../common/model/duration.ts";
import { errorHeadline } from "../../common/model/python-error.ts";
import { describeProgress } from "../../common/model/remote.ts";
import { LogLevel, type StepKey, type StoredEvent } from "../../common/model/run-event.ts";
import { stackLines, stallWords } from "../../common/model/stall.ts";
import { describeWait, fileName, metadataInWords } from "../plain/format.ts";

export interface LogLine {
  at: number;
  step?: StepKey;
  level: LogLevel;
  /** What stands in the level's column: a level, or a word such as `print`. */
  label: string;
  text: string;
  engine: boolean;
  /** Whether it carries on the log message of the line before. */
  continues: boolean;
}

export interface LogFilter {
  search: string;
  level: LogLevel;
  engine: boolean;
  steps?: ReadonlySet<StepKey>;
}

// A longer line continues on the next, since a browser lays out a whole line to show any of it.
const linePieces = /[^\n]{1,2000}|(?<=^|\n)(?=\n|$)/gu;
// eslint-disable-next-line no-control-regex -- terminal colours, and what a progress bar overwrote
const terminalNoise = /\x1b\[[\d;?]*[A-Za-z]|(?<=^|\n)[^\n]*\r(?=[^\r\n])|\r/g;

export function linesOf(event: StoredEvent): LogLine[] {
  const entry = entryOf(event);
  if (!entry) return [];
  const { level = "info", label = level, engine = false } = entry;
  const pieces = entry.text.replace(terminalNoise, "").match(linePieces) ?? [];
  return pieces.map((text, position) => {
    const continues = position > 0 && event.type !== "printed";
    return { at: event.at, step: event.step, level, label, text, engine, continues };
  });
}

export function filterLines(
  lines: LogLine[],
  { search, level, engine, steps }: LogFilter,
): LogLine[] {
  const levels = new Set(LogLevel.options.slice(LogLevel.options.indexOf(level)));
  const wanted = search.toLowerCase();
  return lines.filter(
    (line) =>
      (engine || !line.engine) &&
      levels.has(line.level) &&
      (!steps || (line.step !== undefined && steps.has(line.step))) &&
      (wanted === "" || line.text.toLowerCase().includes(wanted)),
  );
}

type Entry = Pick<LogLine, "text"> & Partial<Pick<LogLine, "level" | "label" | "engine">>;

function entryOf(event: StoredEvent): Entry | undefined {
  const remark = (text: string): Entry => ({ text, label: "engine", engine: true });
  switch (event.type) {
    case "printed":
      return { text: event.text, label: "print" };
    case "logged":
      return { text: event.text, level: event.level, engine: event.engine };
    case "materialized":
    case "observed":
      return { label: "asset", text: report(`${event.asset} ${event.type}`, event) };
    case "checked": {
      const text = report(`${event.name} ${event.passed ? "passed" : "failed"}`, event);
      return { label: "check", level: event.passed ? "info" : "warning", text };
    }
    case "failed":
      return { level: "error", text: errorHeadline(event.error) };
    case "retrying": {
      const cause = event.error ? ` after ${errorHeadline(event.error)}` : "";
      const delay =
        event.delaySeconds > 0 ? ` in ${formatDuration(event.delaySeconds * 1000)}` : "";
      return { level: "warning", text: `Retrying${delay}${cause}` };
    }
    case "waiting":
      return event.wait && { text: describeWait(event.wait) };
    case "stalled": {
      const text = [`The step ${stallWords}`, ...stackLines(event.threads, fileName)].join("\n");
      return { level: "warning", text };
    }
    case "progressed": {
      const parts = [event.message && describeProgress(event), metadataInWords(event.metadata)];
      const text = parts.filter(Boolean).join(" · ");
      return text ? { label: "task", text } : undefined;
    }
    case "output":
      return remark(
        `output ${event.name}${event.mappingKey === undefined ? "" : `[${event.mappingKey}]`}`,
      );
    case "abandoned":
      return remark(`not run, since ${event.blockedBy} failed`);
    case "planned":
      return undefined;
    default:
      return remark(event.type);
  }
}

function report(headline: string, event: Extract<StoredEvent, { asset: unknown }>): string {
  const partition = event.partition === undefined ? "" : ` for ${event.partition}`;
  return [headline + partition, metadataInWords(event.metadata)].filter(Boolean).join(" · ");
}
