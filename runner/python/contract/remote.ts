/** The contract with `daglens_worker/remote`, and what a run's two ends tell each other. */
import * as z from "zod/mini";
import { branded } from "../../../common/model/brand.ts";
import { PythonError } from "../../../common/model/python-error.ts";
import { Wait, type StoredEvent } from "../../../common/model/run-event.ts";
import type { RunDetails, RunId, RunSpec } from "../../../common/model/run.ts";
import type { ReusedStep } from "../../scheduler/schedule.ts";
import { call, type None } from "./call.ts";

/** It names no file or module, so a worker only ever runs the code that it was started with. */
const RunMessage = z.object({
  id: branded<RunId>(),
  location: z.string(),
  spec: z.custom<Pick<RunSpec, "selection" | "partition" | "config" | "tags">>(
    (value: unknown) => typeof value === "object" && value !== null,
  ),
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
export type Reply =
  | { status?: undefined }
  | { status: "PROGRESS"; result: z.infer<typeof Report> }
  | { status: "SUCCESS"; result: RunEnding };

export const remoteCalls = {
  /** Those that are set, in the shell or in `.env`. */
  variables: call<{ names: string[] }>()(z.record(z.string(), z.string())),

  // The launching end.
  sendRun: call<{ queue: string; run: RunMessage }>()(z.null()),
  /** Answers with nothing after a second of silence. */
  followRun: call<{ stop: boolean }>()(
    z.partial(z.object({ wait: Wait, report: Report, ending: RunEnding })),
  ),
  leaveRun: call<None>()(z.null()),

  // The worker's end.
  takeRun: call<{ queue: string }>()(
    z.partial(
      z.object({ taken: z.object({ run: RunMessage, replyTo: z.string() }), offline: z.string() }),
    ),
  ),
  reportRun: call<{ replyTo: string } & Reply>()(
    z.object({ sent: z.boolean(), stop: z.boolean() }),
  ),
};
