/** Ends the runs that an earlier runner left open. Only one runner at a time can hold a store. */
import { crash } from "../../common/model/python-error.ts";
import type { RunEvent } from "../../common/model/run-event.ts";
import type { RunId, RunSummary } from "../../common/model/run.ts";
import { applyEvent, isFinished } from "../../common/model/step.ts";
import type { History } from "./history.ts";

export const runnerEnded = "The Daglens runner ended before this run did.";
const noLongerFollowed = `${runnerEnded} It was on a queue, so it goes on: see the Dagster instance.`;

export function recover(history: History): void {
  for (const id of history.runs.unfinished()) history.transaction(() => endOrphan(history, id));
}

function endOrphan(history: History, id: RunId): void {
  const run = history.runs.find(id);
  if (!run) return;
  const error = crash(run.queue === undefined ? runnerEnded : noLongerFollowed);
  const past = history.runs.stateEvents(id);
  const at = past.at(-1)?.at ?? run.summary.startedAt;
  const steps = history.runs.steps(id);

  const events: RunEvent[] = [];
  const changed = [...steps.values()].flatMap((before) => {
    if (isFinished(before.state)) return [];
    const step = before.key;
    const event: RunEvent =
      before.state === "running" ? { type: "failed", step, error } : { type: "canceled", step };
    events.push(event);
    return applyEvent(before, event, at) ?? [];
  });
  for (const step of changed) steps.set(step.key, step);

  const summary: RunSummary = { ...run.summary, state: "failed", endedAt: at, steps: {} };
  for (const { state } of steps.values()) summary.steps[state] = (summary.steps[state] ?? 0) + 1;
  summary.failedChecks = past.filter((event) => event.type === "checked" && !event.passed).length;
  history.append(summary, { at, events, changed, steps });
  history.runs.update({ ...run, summary, error });
  history.runs.setOrphaned(id, run.queue === undefined);
}
