/** Sends a call to whatever handles its callee. */
import type { Place } from "../syntax/source.ts";
import { attributeOf } from "./attributes.ts";
import { instantiate } from "./classes.ts";
import type { Evaluator } from "./evaluator.ts";
import { callFunction } from "./functions.ts";
import { memberOf } from "./read.ts";
import { native, type Argument, type Call, type Native, type Value } from "./values.ts";

export function newCall(run: Evaluator, callee: Value, args: Argument[], at: Place): Call {
  return {
    kind: "call",
    name: callee.kind === "external" ? callee.name : "",
    callee,
    args,
    gap: undefined,
    at,
    conditional: run.doubt !== undefined,
    guarded: run.guards > 0,
    result: undefined,
  };
}

/** Calls with positional arguments, on behalf of the code at `at`. */
export function invoke(run: Evaluator, callee: Value, values: Value[], at: Place): Value {
  const args = values.map((value) => ({ value, at: value.at }));
  return callValue(run, newCall(run, callee, args, at));
}

export function invokeMethod(
  run: Evaluator,
  object: Value,
  name: string,
  values: Value[],
  at: Place,
): Value {
  return invoke(run, attributeOf(run, object, name, at), values, at);
}

/** Passes a call on to another callee, with some arguments put in front. */
export function forward(run: Evaluator, callee: Value, leading: Argument[], call: Call): Value {
  const next = newCall(run, callee, [...leading, ...call.args], call.at);
  next.gap = call.gap;
  return callValue(run, next);
}

export function bindMethod(callee: Value, receiver: Value, at: Place): Native {
  return native((run, call) => forward(run, callee, [{ value: receiver, at }], call), at);
}

export function callValue(run: Evaluator, call: Call): Value {
  run.spend();
  const { callee } = call;
  if (callee.kind === "native") return callee.invoke(run, call);
  if (callee.kind === "function" && !callee.obscured) {
    return callee.wrapper
      ? forward(run, callee.wrapper, [], call)
      : callFunction(run, callee, call);
  }
  if (callee.kind === "instance" && memberOf(callee.class, "__call__")) {
    return forward(run, attributeOf(run, callee, "__call__", call.at), [], call);
  }
  const model = run.library.callables.get(call.name);
  const isRoutine = model && call.name.startsWith("builtins.");
  if (!isRoutine) run.unit.calls.push(call);
  const result =
    callee.kind === "class"
      ? instantiate(run, callee, call)
      : (model?.(run, call) ??
        run.behaviourOf(callee)?.call?.(run, callee, call) ??
        run.library.fallback(run, call) ??
        call);
  if (result !== call) call.result = result;
  return result;
}
