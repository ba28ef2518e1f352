/** What the editor, the terminal and the runner all say of work on Celery queues. */
import type { Progress, Wait } from "./run-event.ts";

/** A run with this tag is put on the queue that it names. `--queue` sets it. */
export const runQueueTag = "daglens/queue";

type RemoteWait = Extract<Wait, { on: "queue" | "task" | "broker" | "slot" }>;

/** Whether the step's work is elsewhere, so that it needs no slot here. */
export function isAway(wait: Wait | undefined): boolean {
  return wait?.on === "queue" || wait?.on === "task" || wait?.on === "broker";
}

export function describeRemoteWait(wait: RemoteWait): string {
  switch (wait.on) {
    case "queue": {
      const depth = wait.depth > 0 ? `, ${wait.depth} waiting` : "";
      return `on queue ${wait.queue}${wait.workers === 0 ? " with no worker" : ""}${depth}`;
    }
    case "task":
      return `running on ${wait.worker ?? `queue ${wait.queue}`}`;
    case "broker":
      return `waiting for the broker at ${wait.address}`;
    case "slot":
      return "waiting for a slot";
  }
}

/** "40% meshing", or empty if the task has only sent metadata. */
export function describeProgress({ fraction, message }: Progress): string {
  const percent = fraction === undefined ? "" : `${Math.round(fraction * 100)}%`;
  return [percent, message].filter(Boolean).join(" ");
}
