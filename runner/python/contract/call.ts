/** Declares one call to a worker: the type of its parameters, and the schema of its answer. */
import type * as z from "zod/mini";

export function call<Params extends object>(): <Answer>(
  answer: z.ZodMiniType<Answer>,
) => Call<Params, Answer> {
  return (answer) => ({ answer });
}

export interface Call<Params, Answer> {
  answer: z.ZodMiniType<Answer>;
  params?: Params;
}

export type None = Record<string, never>;
