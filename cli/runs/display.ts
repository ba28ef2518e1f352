/** Prints a run: lasting lines for what has happened and, on a terminal, a live line below. */
import type { UnbuiltInput } from "../../app/runs/unbuilt-inputs.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { describeProgress } from "../../common/model/remote.ts";
import type { StoredEvent } from "../../common/model/run-event.ts";
import type { RunDetails } from "../../common/model/run.ts";
import { applyEvent, isFinished, stepName, type Step } from "../../common/model/step.ts";
import { forkNote } from "./fork-lines.ts";
import { closingLines, linesFor, type Seen } from "./lines.ts";

export interface Display {
  show(events: StoredEvent[]): void;
  say(line: string): void;
  showImport(location: CodeLocation, activity?: string): void;
  finish(run: RunDetails, unbuilt: UnbuiltInput[]): void;
  close(): void;
}

const spinner = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const frameMs = 80;

/** `isAside` prints on standard error. */
export async function openDisplay({ notesFork = true, isAside = false } = {}): Promise<Display> {
  const seen: Seen = { steps: new Map(), withFailedCheck: new Set() };
  const { steps } = seen;
  const live = process.stdout.isTTY && !isAside ? (await import("log-update")).default : undefined;
  let opening = "starting";
  const draw = (): void => live?.(progress([...steps.values()], opening));
  const timer = live && setInterval(draw, frameMs);
  const print = (lines: string[]): void => {
    live?.clear();
    if (lines.length > 0) console[isAside ? "error" : "log"](lines.join("\n"));
  };
  const close = (): void => {
    clearInterval(timer);
    live?.clear();
    live?.done();
  };

  return {
    show(events) {
      const lines = events.flatMap((event) => {
        const step = event.step && applyEvent(steps.get(event.step), event, event.at);
        if (step) steps.set(step.key, step);
        if (event.type === "checked" && !event.passed) seen.withFailedCheck.add(event.step);
        return linesFor(event, seen);
      });
      if (lines.length > 0) print(lines);
    },
    say: (line) => print([line]),
    showImport({ name }, activity = `importing ${name}`) {
      opening = activity;
      if (!live) console.error(describeActivity(activity));
    },
    finish: (run, unbuilt) =>
      print([...(notesFork ? forkNote(run.fork) : []), ...closingLines(run, unbuilt)]),
    close,
  };
}

export function describeActivity(activity: string): string {
  return `${activity.charAt(0).toUpperCase()}${activity.slice(1)}…`;
}

function stepLabel(step: Step): string {
  const words = step.progress && describeProgress(step.progress);
  return words ? `${stepName(step)} (${words})` : stepName(step);
}

function progress(steps: Step[], opening: string): string {
  const frame = spinner.charAt(Math.floor(Date.now() / frameMs) % spinner.length);
  if (steps.length === 0) return `${frame} ${opening}`;
  const done = steps.filter(({ state }) => isFinished(state)).length;
  const running = steps.filter(({ state }) => state === "running").map(stepLabel);
  return `${frame} ${done}/${steps.length} ${running.join(", ")}`;
}
