/** What a call that cannot be evaluated is taken to do to its arguments. */
import { callValue, newCall } from "./calls.ts";
import { truthOf } from "./comparison.ts";
import { markChanged } from "./containers.ts";
import { Evaluator } from "./evaluator.ts";
import { unknownFrom, type Call } from "./values.ts";

const harmless =
  /^(dagster|pydantic|logging|warnings|builtins|json)\b|^(debug|info|warning|error|exception|log)$/;
// The methods of pools and data frames.
const callsBack = /^(i?map\w*|starmap|submit|apply\w*)$/;

/** A call whose result is dropped was made for its effect, which may be on any argument. */
export function assumeUsedForEffect(run: Evaluator, call: Call): void {
  if (isHarmless(call)) return;
  for (const { value } of call.args) markChanged(run, value, unknownFrom(call, call.at));
}

/** An empty container is handed over to be filled, and a pool calls its function. */
export function assumeUsedForResult(run: Evaluator, call: Call): void {
  if (isHarmless(call)) return;
  const { callee, args, at } = call;
  const cause = unknownFrom(call, at);
  for (const { value } of args) {
    if (truthOf(value) === false) markChanged(run, value, cause);
    if (value.kind !== "function" || callee.kind !== "member" || !callsBack.test(callee.name))
      continue;
    run.doubting(cause, () => callValue(run, { ...newCall(run, value, [], at), gap: cause }));
  }
}

function isHarmless({ callee, name }: Call): boolean {
  if (callee.kind !== "member") return harmless.test(name);
  return harmless.test(callee.name) || callee.of.kind === "job" || callee.of.kind === "graph";
}
