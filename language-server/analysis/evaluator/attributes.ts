/** Reads and writes attributes. */
import type { Place } from "../syntax/source.ts";
import { setVariable } from "./assignment.ts";
import { eitherOf } from "./branches.ts";
import { bindMethod, invoke } from "./calls.ts";
import type { Evaluator } from "./evaluator.ts";
import { functionAttribute, setFunctionAttribute } from "./function-attributes.ts";
import { moduleAttribute } from "./imports.ts";
import { memberOf, unwrapped } from "./read.ts";
import { external, isOpaque, str, unknown } from "./values.ts";
import type { ClassValue, FunctionValue, Instance, Member, Value } from "./values.ts";

export function externalNamed(run: Evaluator, path: string, at: Place): Value {
  const name = run.library.canonicalName(path);
  return run.library.constants.get(name)?.(run, at) ?? external(name, at);
}

export function attributeOf(run: Evaluator, object: Value, name: string, at: Place): Value {
  const found = findAttribute(run, object, name, at);
  if (found) return found;
  if (object.kind === "module") {
    return run.fail(["AttributeError", "ImportError"], `${object.name} has no ${name}`, at);
  }
  if (object.kind === "unknown") return object.maybe ? unknown(object.reason, object.at) : object;
  const member: Member = {
    kind: "member",
    of: object,
    name,
    at,
    conditional: run.doubt !== undefined,
    guarded: run.guards > 0,
  };
  run.unit.members.push(member);
  return member;
}

/** Gives nothing if the attribute is missing or not modelled. `isClosed` tells which. */
export function findAttribute(
  run: Evaluator,
  object: Value,
  name: string,
  at: Place,
): Value | undefined {
  switch (object.kind) {
    case "external":
      return externalNamed(run, `${object.name}.${name}`, at);
    case "module":
      return moduleAttribute(run, object, name, at);
    case "instance":
      return instanceAttribute(run, object, name, at);
    case "class": {
      if (name === "__name__" || name === "__qualname__") return str(object.name, object.at);
      const member = memberOf(object, name);
      return member
        ? bindMember(run, member, object, at)
        : inheritedMethod(run, object, object, name, at);
    }
    case "call": {
      const inside = run.opened(object);
      return inside.kind === "dict" ? findAttribute(run, inside, name, at) : undefined;
    }
    case "function":
      return functionAttribute(object, name, at);
    case "str":
    case "list":
    case "tuple":
    case "set":
    case "dict":
      return libraryMethod(run, `builtins.${object.kind}.${name}`, object, at);
    default:
      return isOpaque(object)
        ? undefined
        : run.behaviourOf(object)?.attribute?.(run, object, name, at);
  }
}

/** Whether every attribute of the object is known, so that one that is not found is missing. */
export function isClosed(object: Value): boolean {
  if (object.kind === "instance")
    return object.class.externalBases.length === 0 && !memberOf(object.class, "__getattr__");
  return ["module", "none", "str", "int", "dict", "list"].includes(object.kind);
}

/** Turns a class's member into what reading it from an instance, or from the class, gives. */
export function bindMember(run: Evaluator, member: Value, receiver: Value, at: Place): Value {
  if (member.kind === "native" && member.isProperty) return invoke(run, member, [receiver], at);
  if (member.kind !== "function" || member.binding === "static") return member;
  if (member.binding === "class") {
    return boundTo(member, receiver.kind === "instance" ? receiver.class : receiver, at);
  }
  if (receiver.kind === "class") return member;
  return member.binding === "property"
    ? invoke(run, member, [receiver], at)
    : boundTo(member, receiver, at);
}

/** It stays a function, since a decorator such as `asset` reads a method's other parameters. */
function boundTo(method: FunctionValue, receiver: Value, at: Place): FunctionValue {
  const wrapper = bindMethod(method, receiver, at);
  return { ...method, parameters: method.parameters.slice(1), binding: "static", wrapper };
}

/** A modelled method of a library class that the project's class inherits from. */
export function inheritedMethod(
  run: Evaluator,
  type: ClassValue,
  receiver: Value,
  name: string,
  at: Place,
): Value | undefined {
  const isModel = type.form === "model" || type.form === "settings";
  const bases = isModel ? [...type.externalBases, "pydantic.BaseModel"] : type.externalBases;
  const base = bases.find((each) => run.library.callables.has(`${each}.${name}`));
  return base === undefined ? undefined : libraryMethod(run, `${base}.${name}`, receiver, at);
}

function libraryMethod(
  run: Evaluator,
  name: string,
  receiver: Value,
  at: Place,
): Value | undefined {
  return run.library.callables.has(name) ? bindMethod(external(name, at), receiver, at) : undefined;
}

function instanceAttribute(
  run: Evaluator,
  self: Instance,
  name: string,
  at: Place,
): Value | undefined {
  const own = self.attributes.get(name);
  if (own) return own;
  if (name === "__class__") return self.class;
  const member = memberOf(self.class, name);
  if (member) return bindMember(run, member, self, at);
  const plain = unwrapped(self);
  return plain === self
    ? inheritedMethod(run, self.class, self, name, at)
    : findAttribute(run, plain, name, at);
}

export function setAttribute(run: Evaluator, object: Value, name: string, value: Value): void {
  const member = object.kind === "instance" ? memberOf(object.class, name) : undefined;
  if (member?.kind === "function" && member.setter)
    invoke(run, member.setter, [object, value], value.at);
  else if (object.kind === "instance" || object.kind === "class") {
    const table = object.kind === "class" ? object.members : object.attributes;
    run.change(
      object,
      () => table.set(name, value),
      (cause) => table.set(name, eitherOf(table.get(name), value, cause)),
    );
  } else if (object.kind === "module") {
    const scope = run.program.load(object, run.unit)?.scope;
    if (scope) setVariable(run, scope, name, value);
  } else if (object.kind === "function") setFunctionAttribute(run, object, name, value);
}
