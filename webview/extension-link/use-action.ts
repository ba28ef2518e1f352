import { useMutation } from "@tanstack/react-query";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { Outcome } from "../../common/protocol/problem.ts";

interface Action {
  busy: boolean;
  /** Why the last call failed. */
  problem: string | undefined;
  /** Follows a call, and gives its value to `onDone` if it succeeds. */
  start: <Value>(call: Promise<Outcome<Value>>, onDone?: (value: Value) => void) => void;
}

/** For a click whose failure the page shows itself. */
export function useAction(): Action {
  const { isPending, error, mutate } = useMutation({
    mutationFn: (finish: () => Promise<void>) => finish(),
  });
  return {
    busy: isPending,
    problem: error?.message,
    start: (call, onDone) =>
      mutate(async () => {
        const value = valueOf(await call);
        onDone?.(value);
      }),
  };
}
