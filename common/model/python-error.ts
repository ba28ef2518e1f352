import * as z from "zod/mini";

export const Frame = z.object({
  file: z.string(),
  /** From 1, as Python prints it. */
  line: z.number(),
  function: z.string(),
  code: z.string(),
  /** False inside Dagster, the standard library and installed packages. */
  user: z.boolean(),
});
export type Frame = z.infer<typeof Frame>;

const Exception = z.object({
  type: z.string(),
  message: z.string(),
  /** Outermost first. */
  frames: z.array(Frame),
});

/** What the user's code raised, without the exceptions that Dagster wraps around it. */
export const PythonError = z.object({ ...Exception.shape, causes: z.array(Exception) });
export type PythonError = z.infer<typeof PythonError>;

/** The deepest line of the user's own code. */
export function userFrame(error: PythonError): Frame | undefined {
  return [error, ...error.causes]
    .map(({ frames }) => frames.findLast((frame) => frame.user))
    .find((frame) => frame !== undefined);
}

export function errorHeadline({ type, message }: PythonError): string {
  return [type, message.trim().split("\n", 1)[0]].filter(Boolean).join(": ");
}
