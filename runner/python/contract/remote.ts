/** The contract with `daglens_worker/remote`, and what a run's two ends tell each other. */
import * as z from "zod/mini";
import { branded } from "../../../common/model/brand.ts";
import { PythonError } from "../../../common/model/python-error.ts";
import { Wait, type StoredEvent } from "../../../common/model/run-event.ts";
import { RunSpec, type RunDetails, type RunId } from "../../../common/model/run.ts";
import type { ReusedStep } from "../../scheduler/step-scheduler.ts";
import { call, nothing, text } from "./call.ts";

/** It names no file or module, so a worker only ever runs the code that it was started with. */
const RunMessage = z.object({
  id: branded<RunId>(),
  location: z.string(),
  spec: z.pick(RunSpec, { selection: true, partition: true, config: true, tags: true }),
  parent: z.optional(branded<RunId>()),
  reused: z.array(z.custom<ReusedStep>()),
});
export type RunMessage = z.infer<typeof RunMessage>;

const Report = z.object({ events: z.array(z.custom<StoredEvent>()) });

const RunEnding = z.object({
  state: z.enum(["succeeded", "failed", "canceled"]),
  error: z.optional(PythonError),
  fork: z.optional(z.custom<RunDetails["fork"]>()),
});
export type RunEnding = z.infer<typeof RunEnding>;

/** Celery's task states. With none, nothing is sent. */
export type TaskState =
  | { status?: undefined }
  | { status: "PROGRESS"; result: z.infer<typeof Report> }
  | { status: "SUCCESS"; result: RunEnding };

/** The launching end of a run on a queue. */
export const senderCalls = {
  sendRun: call({ queue: text, run: RunMessage }, nothing),
  /** Returns nothing after a second of silence. */
  followRun: call(
    { stop: z.boolean() },
    z.partial(z.object({ wait: Wait, report: Report, ending: RunEnding })),
  ),
  leaveRun: call({}, nothing),
};

/** The end that takes a run from the queue. */
export const courierCalls = {
  takeRun: call(
    { queue: text },
    z.partial(z.object({ taken: z.object({ run: RunMessage, replyTo: text }), offline: text })),
  ),
  reportRun: call(
    {
      replyTo: text,
      status: z.optional(z.enum(["PROGRESS", "SUCCESS"])),
      result: z.optional(z.union([Report, RunEnding])),
    },
    z.object({ sent: z.boolean(), stop: z.boolean() }),
  ),
};
