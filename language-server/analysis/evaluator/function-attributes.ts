/** The attributes of the project's functions, through which factories change what Dagster sees. */
import type { Place } from "../syntax/source.ts";
import { Evaluator } from "./evaluator.ts";
import { namedEntries, positionals, stringOf } from "./read.ts";
import { native, none, str, unknown, type FunctionValue, type Value } from "./values.ts";

export function functionAttribute(fn: FunctionValue, name: string, at: Place): Value | undefined {
  switch (name) {
    case "__doc__":
      return fn.doc === undefined ? none(at) : str(fn.doc, at);
    case "__module__":
      return str(fn.closure.module.value.name, at);
    case "__name__":
    case "__qualname__":
      return fn.name === undefined ? undefined : str(fn.name, fn.at);
    case "__annotations__":
      return annotationsOf(fn, at);
    case "setter":
      return native((_, call) => ({ ...fn, setter: positionals(call)[0] }), at);
    default:
      return undefined;
  }
}

export function setFunctionAttribute(
  run: Evaluator,
  fn: FunctionValue,
  name: string,
  value: Value,
): void {
  if (!mayChange(run, fn)) return;
  if (name === "__name__") fn.name = stringOf(value);
  if (name === "__doc__") fn.doc = stringOf(value);
  if (name === "__annotations__") annotate(run, fn, namedEntries(value));
  if (name === "__signature__") {
    fn.signatureGap = unknown("its signature is computed", value.at);
    fn.signature = run.doubt ? undefined : value;
    fn.obscured = true;
  }
}

function mayChange(run: Evaluator, fn: FunctionValue): boolean {
  return !run.unit.isolated || fn.closure.epoch.unit === run.unit;
}

/** Only writing to it is modelled. */
function annotationsOf(fn: FunctionValue, at: Place): Value {
  const __setitem__ = native((run, call) => {
    const [key, value = call] = positionals(call);
    annotate(run, fn, [{ name: stringOf(key), value }]);
    return none(at);
  }, at);
  const update = native((run, call) => {
    annotate(run, fn, [...namedEntries(positionals(call)[0]), ...call.args]);
    return none(at);
  }, at);
  return { kind: "object", attributes: { __setitem__, update }, at };
}

function annotate(
  run: Evaluator,
  fn: FunctionValue,
  types: { name?: string; value: Value }[],
): void {
  if (!mayChange(run, fn)) return;
  fn.parameters = fn.parameters.map((parameter) => ({
    ...parameter,
    annotation: types.find(({ name }) => name === parameter.name)?.value ?? parameter.annotation,
  }));
}
