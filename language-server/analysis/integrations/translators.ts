/** What the integrations share: a translator, whose methods a project may override, makes each spec. */
import { multiAsset } from "../dagster/assets.ts";
import { listedDependencies } from "../dagster/dependencies.ts";
import { keyOf } from "../dagster/keys.ts";
import type { Assets, Spec } from "../dagster/model.ts";
import { newSpec } from "../dagster/specs.ts";
import { invoke, invokeMethod, newCall } from "../evaluator/calls.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { truthOf } from "../evaluator/comparison.ts";
import { entryOf, given, memberOf, positionals } from "../evaluator/read.ts";
import { bool, external, isOpaque, none, unknown, unknownFrom } from "../evaluator/values.ts";
import type { Call, FunctionValue, Instance, Model, Unknown, Value } from "../evaluator/values.ts";
import { unreadable, type Models } from "../python/models.ts";
import type { Place } from "../syntax/source.ts";

/** A translator's methods, by the argument of `AssetSpec` that each gives, with what it does by default. */
export type Hooks = Record<
  string,
  [method: string, usual: (run: Evaluator, subject: Value, translator?: Value) => Value]
>;

export const nothing = (_: Evaluator, { at }: Value): Value => none(at);

/** Follows keys through dicts to a true value. What is unknown on the way is the result. */
export function entryAt(value: Value | undefined, ...path: string[]): Value | undefined {
  const step = (each: Value | undefined, name: string): Value | undefined =>
    each?.kind === "dict"
      ? (entryOf(each, name) ?? each.gap)
      : each && isOpaque(each)
        ? each
        : undefined;
  const found = path.reduce(step, value);
  return found && truthOf(found) !== false ? found : undefined;
}

/** The `__init__` of a translator that takes one option. */
export const initializer =
  (option: string): Model =>
  (_, call) => {
    const [self, value] = [call.args[0]?.value, given(call, option, 1) ?? call.gap];
    if (self?.kind === "instance" && value) self.attributes.set(option, value);
    return none(call.at);
  };

export function overrides(object: Value | undefined, method: string): object is Instance {
  return object?.kind === "instance" && !!memberOf(object.class, method);
}

/** Why a translator's work cannot be followed, unless it is the library's or a subclass of that. */
export function translatorGap(translator: Value | undefined, type: string): Unknown | undefined {
  const isKnown =
    translator?.kind === "instance"
      ? translator.class.externalBases.every((base) => base === type)
      : !translator || (translator.kind === "call" && translator.name === type);
  return isKnown || !translator ? undefined : unknownFrom(translator, translator.at);
}

/** What a translator was given or has set, under one name. */
export function optionOf(
  object: Value | undefined,
  name: string,
  position?: number,
): Value | undefined {
  if (object?.kind === "call") return given(object, name, position) ?? object.gap;
  if (object?.kind !== "instance") return undefined;
  const own = object.attributes.get(name) ?? memberOf(object.class, name);
  const call = memberOf(object.class, "__init__") ? undefined : object.call;
  const found = (call && optionOf(call, name, position)) ?? own;
  return found?.kind === "none" ? undefined : found;
}

/** The base class's `get_asset_spec`. `more` has the arguments that no method gives. */
export function specByHooks(
  run: Evaluator,
  translator: Value | undefined,
  hooks: Hooks,
  subject: Value,
  more: Record<string, Value> = {},
): Spec | Unknown {
  const { at } = subject;
  const asked = Object.entries(hooks).map(([name, [method, usual]]): [string, Value] => [
    name,
    overrides(translator, method)
      ? invokeMethod(run, translator, method, [subject], at)
      : usual(run, subject, translator),
  ]);
  const metadata = unknown("the integration works out its metadata", at);
  const args = [...Object.entries({ metadata, ...more }), ...asked].map(([name, value]) => ({
    name,
    value,
    at,
  }));
  const call = newCall(run, external("dagster.AssetSpec", at), args, at);
  const key = keyOf(run, given(call, "key") ?? call);
  return key.kind === "key"
    ? newSpec(call, key, listedDependencies(run, given(call, "deps")))
    : key;
}

/** A library's own `get_asset_spec`. A component has no translator, and uses the usual one. */
export type BaseSpec = (run: Evaluator, translator: Value | undefined, subject: Value) => Value;

/** The same, as a subclass of a translator or of a component finds it. */
export const inheritedSpec =
  (base: BaseSpec, owner: "translator" | "component"): Model =>
  (run, call) => {
    const [self, subject] = call.args.map(({ value }) => value);
    return subject
      ? base(run, owner === "translator" ? self : undefined, subject)
      : unreadable(call);
  };

/** Asks the project's own `get_asset_spec`, if there is one. */
export function specFrom(
  run: Evaluator,
  base: BaseSpec,
  { translator, component }: { translator?: Value; component?: Value },
  subject: Value,
): Value {
  const owner = component ?? translator;
  return overrides(owner, "get_asset_spec")
    ? invokeMethod(run, owner, "get_asset_spec", [subject], subject.at)
    : base(run, translator, subject);
}

/** The methods as a subclass finds them on its base class. */
export function hookModels(hooks: Hooks): Models {
  const models = Object.values(hooks).map(([method, usual]): [string, Model] => [
    method,
    (run, call) => {
      const values = positionals(call);
      const subject = call.args.find(({ name }) => name)?.value ?? values.at(-1);
      const translator = values[0] === subject ? undefined : values[0];
      return subject ? usual(run, subject, translator) : unreadable(call);
    },
  ]);
  return Object.fromEntries(models);
}

/**
 * Runs the project's code for one model, resource or stream, and ties the spec to that. The keys that
 * the code spells on the way stand for many assets, and so are no mentions of any.
 */
export function translating(
  run: Evaluator,
  integration: Spec["integration"],
  at: Place,
  translate: () => Value,
): Spec | Unknown {
  const mentions = run.unit.keys.length;
  const spec = run.inBulk(translate);
  run.unit.keys.length = mentions;
  if (spec.kind !== "spec") return unknownFrom(spec, at);
  return { ...spec, at, integration, key: { ...spec.key, at, token: at } };
}

/** Applies a component's `translation`, if it has one. */
export function translated(
  run: Evaluator,
  translation: Value | undefined,
  spec: Value,
  subject: Value,
): Value {
  return translation && translation.kind !== "none" && spec.kind === "spec"
    ? invoke(run, translation, [spec, subject], translation.at)
    : spec;
}

/** The multi-asset that an integration's decorator makes of its specs. */
export function subsettable(
  run: Evaluator,
  call: Call,
  fn: FunctionValue | undefined,
  specs: Value[],
): Assets {
  const { at } = call;
  const added = Object.entries({ specs: run.list(specs, at), can_subset: bool(true, at) });
  const args = [...call.args, ...added.map(([name, value]) => ({ name, value, at }))];
  return multiAsset(run, { ...call, args }, fn);
}

/** The call of a decorator that a component makes. */
export function decoratorCall(
  run: Evaluator,
  name: string,
  options: Record<string, Value | undefined>,
  at: Place,
): Call {
  const args = Object.entries(options).flatMap(([name, value]) =>
    value ? { name, value, at } : [],
  );
  return newCall(run, external(name, at), args, at);
}
