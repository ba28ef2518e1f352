/** What became of a call to the host, as a value that a page can draw. */
import { describeProblem, type Outcome } from "../../common/protocol/problem.ts";

export type Answer<Value> =
  { state: "loading" } | { state: "ready"; value: Value } | { state: "failed"; message: string };

export async function answerOf<Value>(call: Promise<Value>): Promise<Answer<Value>> {
  try {
    return { state: "ready", value: await call };
  } catch (error) {
    return { state: "failed", message: error instanceof Error ? error.message : String(error) };
  }
}

/** For a page that treats an expected problem and a broken call alike. */
export async function valueOf<Value>(call: Promise<Outcome<Value>>): Promise<Value> {
  const outcome = await call;
  if (!outcome.ok) throw new Error(describeProblem(outcome.problem));
  return outcome.value;
}
