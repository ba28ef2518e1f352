import { useEffect, useState } from "react";
import { describeProblem, type Outcome } from "../../common/protocol/problem.ts";

export type Answer<Value> =
  { state: "loading" } | { state: "ready"; value: Value } | { state: "failed"; message: string };

/**
 * Asks once, and again whenever `ask` or `cue` changes. A new question shows as loading, as does
 * `askAgain`. On a new cue, the last answer stays until the next one comes.
 */
export function useAnswer<Value>(
  ask: () => Promise<Value>,
  cue?: unknown,
): [answer: Answer<Value>, askAgain: () => void] {
  const [attempt, setAttempt] = useState(0);
  const [latest, setLatest] = useState<{ ask: unknown; attempt: number; answer: Answer<Value> }>();
  useEffect(() => {
    let wanted = true;
    const settle = (answer: Answer<Value>): void => {
      if (wanted) setLatest({ ask, attempt, answer });
    };
    ask().then(
      (value) => settle({ state: "ready", value }),
      (error: unknown) => settle({ state: "failed", message: messageOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [ask, attempt, cue]);
  const current = latest?.ask === ask && latest.attempt === attempt;
  return [current ? latest.answer : { state: "loading" }, () => setAttempt(attempt + 1)];
}

/** For a page that treats an expected problem and a broken call alike. */
export async function valueOf<Value>(call: Promise<Outcome<Value>>): Promise<Value> {
  const outcome = await call;
  if (!outcome.ok) throw new Error(describeProblem(outcome.problem));
  return outcome.value;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
