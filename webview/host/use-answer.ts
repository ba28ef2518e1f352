import { useEffect, useState } from "react";
import { answerOf, type Answer } from "./answer.ts";

/**
 * Asks once, and again whenever `ask` or `cue` changes. A new question shows as loading, as does
 * `askAgain`. On a new cue, the last answer stays until the next one comes. A question that is
 * replaced within `delayMs` is never asked.
 */
export function useAnswer<Value>(
  ask: () => Promise<Value>,
  { cue, delayMs = 0 }: { cue?: unknown; delayMs?: number } = {},
): [answer: Answer<Value>, askAgain: () => void] {
  const [attempt, setAttempt] = useState(0);
  const [latest, setLatest] = useState<{ ask: unknown; attempt: number; answer: Answer<Value> }>();
  useEffect(() => {
    let wanted = true;
    const settle = (answer: Answer<Value>): void => {
      if (wanted) setLatest({ ask, attempt, answer });
    };
    const timer = setTimeout(() => void answerOf(ask()).then(settle), delayMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [ask, attempt, cue, delayMs]);
  const current = latest?.ask === ask && latest.attempt === attempt;
  return [current ? latest.answer : { state: "loading" }, () => setAttempt(attempt + 1)];
}
