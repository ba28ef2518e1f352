/** Words a run's events for a terminal. State is always told in words, and colour only adds. */
import { relative } from "node:path";
import { shortId } from "../../app/runs/find.ts";
import { describeUnbuiltInputs, type UnbuiltInput } from "../../app/runs/unbuilt-inputs.ts";
import type { Metadata } from "../../common/model/metadata.ts";
import { failuresOf, type PythonError } from "../../common/model/python-error.ts";
import { describeProgress } from "../../common/model/remote.ts";
import type { RunEvent, StepKey } from "../../common/model/run-event.ts";
import { describeOutcome, type RunDetails, type RunSummary } from "../../common/model/run.ts";
import { stackLines, stallWords } from "../../common/model/stall.ts";
import { stepName, type Step } from "../../common/model/step.ts";
import { describeWait } from "../../common/model/wait.ts";
import { colors } from "../terminal/colors.ts";
import { verdictLines } from "./plan-lines.ts";

const maxValueLength = 60;
const minImportMsShown = 500;

/** What the events so far have said of a run. */
export interface Seen {
  steps: Map<StepKey, Step>;
  withFailedCheck: Set<StepKey>;
}

export function linesFor(event: RunEvent, { steps, withFailedCheck }: Seen): string[] {
  const step = event.step && steps.get(event.step);
  const name = step ? stepName(step) : (event.step ?? "");
  const took = colors.dim(
    seconds((step?.endedAt ?? 0) - (step?.startedAt ?? step?.launchedAt ?? 0)),
  );
  switch (event.type) {
    case "succeeded":
      if (!withFailedCheck.has(event.step)) {
        return [`${colors.green("✓")} ${name} succeeded in ${took}`];
      }
      return [`${colors.yellow("!")} ${name} ran in ${took}, and a check failed`];
    case "failed":
      return [`${colors.red("✗")} ${name} failed`, ...errorLines(event.error)];
    case "retrying":
      return [
        `${colors.yellow("↻")} ${name} will be retried`,
        ...(event.error ? errorLines(event.error) : []),
      ];
    case "decided":
      return verdictLines(event.decisions);
    case "skipped":
      return step?.isConditional && step.decisions ? [] : [colors.dim(`- ${name} skipped`)];
    case "canceled":
      return [colors.dim(`- ${name} canceled`)];
    case "abandoned": {
      const blocker = steps.get(event.blockedBy);
      return [colors.dim(`⊘ ${name} blocked by ${blocker ? stepName(blocker) : event.blockedBy}`)];
    }
    case "waiting":
      return event.wait ? [colors.dim(`… ${name} is ${describeWait(event.wait, nearby)}`)] : [];
    case "stalled":
      return [
        `${colors.yellow("!")} ${name} ${stallWords}`,
        ...stackLines(event.threads, nearby).map((line) => `  ${line}`),
      ];
    case "progressed": {
      const words = [event.message && describeProgress(event), ...briefEntries(event.metadata)];
      return words.some(Boolean) ? quoted(name, words.filter(Boolean).join(", ")) : [];
    }
    case "materialized":
    case "observed": {
      const asset = [event.asset, event.partition].filter(Boolean).join(" ");
      return [`  ${event.type} ${asset}${brief(event.metadata)}`];
    }
    case "checked": {
      const verdict = event.passed ? "passed" : colors.yellow("failed");
      return [`  check ${event.name} on ${event.asset} ${verdict}${brief(event.metadata)}`];
    }
    case "logged":
      return event.engine || event.level === "debug"
        ? []
        : quoted(name, `${event.level}: ${event.text}`);
    case "printed":
      return quoted(name, event.text);
    default:
      return [];
  }
}

export function closingLines(run: RunDetails, unbuilt: UnbuiltInput[] = []): string[] {
  const { summary, notices, error, steps, importTime } = run;
  const importMs = importTime ? importTime.to - importTime.from : 0;
  const importing = importMs >= minImportMsShown ? `, ${seconds(importMs)} of it importing` : "";
  const lack = describeUnbuiltInputs(summary.title, unbuilt);
  const command = unbuilt.every(({ couldJoin }) => couldJoin)
    ? "materialize --missing-upstream"
    : "backfill";
  const isShown = steps.some((step) => step.error?.message === error?.message);
  return [
    ...notices.map((notice) => `Note: ${notice}`),
    ...(lack ? [`${lack} \`${command}\` builds what is missing.`] : []),
    ...(error && !isShown ? errorLines(error) : []),
    `Run ${shortId(summary)} ${outcome(summary)} in ${duration(summary)}${importing}`,
  ];
}

export function outcome(run: RunSummary): string {
  const clean = run.failedChecks === 0 ? colors.green : colors.yellow;
  const paint = { succeeded: clean, failed: colors.red }[run.state as string] ?? colors.dim;
  return paint(describeOutcome(run));
}

export function duration({ startedAt, endedAt = Date.now() }: RunSummary): string {
  return seconds(endedAt - startedAt);
}

function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 0)} s`;
}

/** The cause first, and then only the user's own lines, deepest first. */
function errorLines(error: PythonError): string[] {
  return failuresOf(error).flatMap(chainLines);
}

function chainLines(error: PythonError): string[] {
  return [error, ...error.causes].flatMap(({ type, message, frames }, depth) => [
    ...`${depth > 0 ? "caused by " : ""}${[type, message].filter(Boolean).join(": ")}`
      .split("\n")
      .map((line) => `  ${line}`),
    ...frames
      .filter(({ user }) => user)
      .reverse()
      .map(({ file, line, code }) => `    ${nearby(file)}:${line}  ${colors.dim(code)}`),
  ]);
}

function nearby(file: string): string {
  return relative(".", file);
}

function brief(metadata: Metadata): string {
  const entries = briefEntries(metadata);
  return entries.length > 0 ? `: ${entries.join(", ")}` : "";
}

function briefEntries(metadata: Metadata): string[] {
  return Object.entries(metadata).flatMap(([label, { kind, value }]) => {
    if (typeof value === "object") return [];
    const text = kind === "timestamp" ? new Date(value).toISOString() : String(value);
    return text.length > maxValueLength || text.includes("\n") ? [] : `${label} ${text}`;
  });
}

function quoted(step: string, text: string): string[] {
  const prefix = colors.dim(`  ${step} |`);
  return [`${prefix} ${text.replaceAll("\n", `\n${prefix} `)}`];
}
