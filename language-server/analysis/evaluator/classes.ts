/** Defines the project's classes, and makes their instances. */
import type { ClassNode } from "../syntax/tree.ts";
import { attributeOf } from "./attributes.ts";
import { callValue, forward, invoke, invokeMethod, newCall } from "./calls.ts";
import { areEqual } from "./comparison.ts";
import type { Evaluator } from "./evaluator.ts";
import { evaluate } from "./expressions.ts";
import { docOf } from "./functions.ts";
import { memberOf, positionals } from "./read.ts";
import { fillFields } from "./records.ts";
import { Scope } from "./scope.ts";
import { executeBlock } from "./statements.ts";
import { int, isOpaque, str, unknown, unknownFrom } from "./values.ts";
import type { Call, ClassValue, Instance, Value } from "./values.ts";

const formsByBase: [RegExp, ClassValue["form"]][] = [
  [/^enum\./, "enum"],
  [/^typing\.NamedTuple$/, "namedtuple"],
  [/^pydantic(_settings)?\.BaseSettings$/, "settings"],
  [
    /^pydantic\.BaseModel$|^dagster\.((Permissive)?Config|Configurable\w+|Model)$|^dagster_.*Resource$/,
    "model",
  ],
];

const inertBases = /^(builtins\.object|abc\.ABC|typing\.(Generic|Protocol))$/;

export function defineClass(run: Evaluator, scope: Scope, node: ClassNode): ClassValue {
  const bases = node.bases
    .filter(({ name }) => !name)
    .map(({ value }) => evaluate(run, scope, value));
  const type = newClass(run, node.name.id, node.name, bases);
  const closure = new Scope(scope.module, run.epoch, scope);
  closure.owner = type;
  const body = new Scope(scope.module, run.epoch, closure);
  body.fields = type.fields;
  executeBlock(run, body, node.body);
  Object.assign(type, { node, doc: docOf(node.body), members: body.variables });
  if (type.form === "enum") makeMembers(run, type);
  announce(run, scope, type, node);
  return type;
}

/** Runs the hooks with which a base class or a metaclass keeps a registry of its classes. */
function announce(run: Evaluator, scope: Scope, type: ClassValue, node: ClassNode): void {
  const keywords = node.bases.flatMap(({ name, value: at }) =>
    name ? { name: name.id, value: evaluate(run, scope, at), at } : [],
  );
  const written = keywords.find(({ name }) => name === "metaclass")?.value;
  const [, ...ancestors] = type.lineage;
  type.metaclass =
    written?.kind === "class" ? written : ancestors.find((each) => each.metaclass)?.metaclass;
  const hook = ancestors.map(({ members }) => members.get("__init_subclass__")).find(Boolean);
  const options = keywords.filter(({ name }) => name !== "metaclass");
  if (hook)
    callValue(run, newCall(run, hook, [{ value: type, at: node.name }, ...options], node.name));

  // What a metaclass makes of a class is not followed, so what it changes is only marked.
  const cause = unknown("a metaclass works on it", node.name);
  for (const name of ["__new__", "__init__"]) {
    const method = type.metaclass && memberOf(type.metaclass, name);
    if (method)
      run.doubting(cause, () => invoke(run, method, [cause, cause, cause, cause], node.name));
  }
}

export function newClass(
  run: Evaluator,
  name: string,
  at: Value["at"],
  bases: Value[],
): ClassValue {
  const plainBases = bases.map((base) => (base.kind === "generic" ? base.base : base));
  const externalBases = plainBases
    .flatMap((base) =>
      base.kind === "class" ? base.externalBases : base.kind === "external" ? base.name : "?",
    )
    .filter((base) => !inertBases.test(base));
  const inherited = plainBases.flatMap((base) => (base.kind === "class" ? base.lineage : []));
  const form = formsByBase.find(([pattern]) =>
    externalBases.some((base) => pattern.test(base)),
  )?.[1];
  const type: ClassValue = {
    kind: "class",
    name,
    at,
    bases,
    // A shared ancestor comes after all that inherit from it.
    lineage: inherited.filter((each, index) => inherited.lastIndexOf(each) === index),
    externalBases: [...new Set(externalBases)],
    fields: [],
    members: new Map(),
    form: form ?? inherited.find((each) => each.form)?.form,
    epoch: run.epoch,
  };
  type.lineage.unshift(type);
  return type;
}

export function enumMembers(type: ClassValue): Instance[] {
  return [...new Set(type.members.values())].filter(
    (member): member is Instance => member.kind === "instance" && member.class === type,
  );
}

export function instantiate(run: Evaluator, type: ClassValue, call: Call): Value {
  if (type.form === "enum") return memberWithValue(run, type, positionals(call)[0], call);
  if (type.externalBases.includes("typing.TypedDict")) {
    return run.library.callables.get("builtins.dict")?.(run, call) ?? call;
  }
  const self: Instance = {
    kind: "instance",
    class: type,
    attributes: new Map(),
    call,
    at: call.at,
    epoch: run.epoch,
  };
  if (memberOf(type, "__init__"))
    forward(run, attributeOf(run, self, "__init__", call.at), [], call);
  else if (type.form) {
    fillFields(run, self, call);
    if (memberOf(type, "__post_init__")) invokeMethod(run, self, "__post_init__", [], call.at);
  }
  return self;
}

export function memberWithValue(
  run: Evaluator,
  type: ClassValue,
  value: Value | undefined,
  { at }: { at: Value["at"] },
): Value {
  if (!value || isOpaque(value)) return unknownFrom(value, at);
  const member = enumMembers(type).find(
    (each) => each === value || areEqual(run, each.attributes.get("value") ?? each, value),
  );
  return member ?? run.fail("ValueError", `${type.name} has no such value`, at);
}

function makeMembers(run: Evaluator, type: ClassValue): void {
  const isText = type.externalBases.includes("enum.StrEnum");
  let count = 0;
  for (const [name, written] of type.members) {
    if (name.startsWith("_") || written.kind === "function") continue;
    const { at } = written;
    count = written.kind === "int" ? written.value : count + 1;
    const isAuto = written.kind === "call" && written.name === "enum.auto";
    const value = isAuto ? (isText ? str(name.toLowerCase(), at) : int(count, at)) : written;
    const attributes = new Map([
      ["name", str(name, at)],
      ["value", value],
    ]);
    type.members.set(name, { kind: "instance", class: type, attributes, at, epoch: run.epoch });
  }
}
