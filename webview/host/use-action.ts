import { useState } from "react";
import type { Outcome } from "../../common/protocol/problem.ts";
import { answerOf, valueOf, type Answer } from "./answer.ts";

interface Action {
  busy: boolean;
  /** Why the last call failed. */
  problem: string | undefined;
  /** Follows a call, and gives its value to `onDone` if it succeeds. */
  start: <Value>(call: Promise<Outcome<Value>>, onDone?: (value: Value) => void) => void;
}

/** For a click whose failure the page shows itself. */
export function useAction(): Action {
  const [last, setLast] = useState<Answer<unknown>>();
  return {
    busy: last?.state === "loading",
    problem: last?.state === "failed" ? last.message : undefined,
    start: (call, onDone) => {
      setLast({ state: "loading" });
      void answerOf(valueOf(call)).then((answer) => {
        setLast(answer);
        if (answer.state === "ready") onDone?.(answer.value);
      });
    },
  };
}
