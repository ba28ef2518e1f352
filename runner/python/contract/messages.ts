/** What a worker writes: a reply with the id of its request, or an event. */
import * as z from "zod/mini";
import { PythonError } from "../../../common/model/python-error.ts";
import { refusalCodes } from "../../../common/protocol/refusals.ts";
import { texts } from "./call.ts";

export const WorkerProblem = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("dagster-missing") }),
  z.object({ kind: z.literal("dagster-unsupported"), version: z.string() }),
  z.object({ kind: z.literal("dagster-changed"), version: z.string(), cause: z.string() }),
  z.object({ kind: z.literal("dagster-broken"), error: PythonError }),
  z.object({ kind: z.literal("worker-failed"), error: PythonError }),
  z.object({ kind: z.literal("instance-failed"), cause: z.string() }),
  z.object({
    kind: z.literal("refused"),
    code: z.enum(refusalCodes),
    facts: z.record(z.string(), z.union([z.string(), z.number(), texts])),
    given: texts,
    choices: texts,
  }),
]);
export type WorkerProblem = z.infer<typeof WorkerProblem>;

/** A result is checked against the schema of its own call. */
export const Reply = z.object({
  id: z.number(),
  result: z.optional(z.unknown()),
  refusal: z.optional(WorkerProblem),
  /** What the user's code raised. */
  error: z.optional(PythonError),
});
export type Reply = z.infer<typeof Reply>;
