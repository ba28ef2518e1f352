/** What expressions evaluate to. Each value remembers, as `at`, the place that made it. */
import type { Place } from "../syntax/source.ts";
import type { ClassNode, FunctionNode, ParameterNode } from "../syntax/tree.ts";
import type { Evaluator } from "./evaluator.ts";
import type { Scope } from "./scope.ts";
import type { Unit } from "./unit.ts";

export type Value =
  | Scalar
  | Sequence
  | Dict
  | FunctionValue
  | Native
  | ClassValue
  | Instance
  | ModuleValue
  | Opaque
  | LibraryValue;

export type Scalar =
  | { kind: "none"; at: Place }
  | { kind: "bool"; value: boolean; at: Place }
  | { kind: "int" | "float"; value: number; at: Place }
  | Str;

export interface Str {
  kind: "str";
  value: string;
  at: Place;
}

/** A value whose content cannot be known, though its origin may be. */
export type Opaque = Unknown | External | Call | Member | Generic | Union | Placeholder;

/** Values that only the library's table knows how to handle. */
export type LibraryValue = Modelled["value"] | PathValue | StandardObject;

/** The models of Dagster add `value`, `definition` and `key` to this, so it imports none of them. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Modelled {}

export type ValueOf<Kind> = Value & { kind: Kind };

export interface Unknown {
  kind: "unknown";
  /** A clause for people: "the variable REGION is not set". */
  reason: string;
  at: Place;
  /** One of the things that it may be, where a condition could not be decided. */
  maybe?: Value;
}

/** When a mutable value was made. A change from another module or branch is not a plain change. */
export interface Epoch {
  unit: Unit;
  serial: number;
}

/** Generators are evaluated at once, into lists. */
export interface Sequence {
  kind: "list" | "tuple" | "set";
  items: Value[];
  /** Set if there may be more items than these. */
  gap?: Unknown;
  at: Place;
  epoch: Epoch;
}

export interface Dict {
  kind: "dict";
  /** By `hashOf(key)`. To look up a string, use `entryOf`. */
  entries: Map<string, { key: Value; value: Value }>;
  /** Set if there may be more entries than these. */
  gap?: Unknown;
  /** A `defaultdict`'s factory. */
  factory?: Value;
  at: Place;
  epoch: Epoch;
}

export interface Parameter {
  name: string;
  at: Place;
  /** Has the parameter's form, and the places of its annotation and default. */
  node: ParameterNode;
  /** A quoted annotation is evaluated as if it had no quotes. */
  annotation?: Value;
  default?: Value;
}

/** After `functools.wraps`, the name, place and parameters are those of the wrapped function. */
export interface FunctionValue {
  kind: "function";
  /** Absent if `__name__` was set to something unknown. */
  name: string | undefined;
  at: Place;
  doc?: string;
  node: FunctionNode;
  closure: Scope;
  parameters: Parameter[];
  returns?: Value;
  /** What a call really runs, if `functools.wraps` made that look like this function. */
  wrapper?: Value;
  /** Library decorators that were applied, such as a call of `pydantic.field_validator`. */
  decorators: Value[];
  /** Whether one of those may have changed what a call does. */
  obscured: boolean;
  binding: "instance" | "class" | "static" | "property";
  /** A property's `@name.setter`. */
  setter?: Value;
  /** Set if `__signature__` was assigned, so that Dagster sees other parameters than these. */
  signatureGap?: Unknown;
  /** What was assigned to it, unless that is in doubt. */
  signature?: Value;
}

/** A callable that is written in TypeScript: a bound method, a partial, a decorator in waiting. */
export interface Native {
  kind: "native";
  invoke: Model;
  /** As a member of a class, it is called when it is read. */
  isProperty?: boolean;
  at: Place;
}

export type Model = (run: Evaluator, call: Call) => Value;

export interface Field {
  name: string;
  at: Place;
  annotation: Value;
  annotationAt: Place;
  default?: Value;
  /** Declared under a condition of the class's body that could not be decided. */
  conditional?: boolean;
}

export interface ClassValue {
  kind: "class";
  name: string;
  at: Place;
  doc?: string;
  node?: ClassNode;
  bases: Value[];
  /** This class, then the project's classes that it inherits from, in lookup order. */
  lineage: ClassValue[];
  /** The dotted names of every library class that it inherits from. `?` is an unknown base. */
  externalBases: string[];
  /** Its own annotated names, in order. `fieldsOf` adds the inherited ones. */
  fields: Field[];
  /** Everything that its body assigns: methods, `model_config`, enum members. */
  members: Map<string, Value>;
  /** Only one of the project's own. */
  metaclass?: ClassValue;
  /** How instances are made, if not by `__init__`. */
  form?: "dataclass" | "namedtuple" | "model" | "settings" | "enum";
  epoch: Epoch;
}

export interface Instance {
  kind: "instance";
  class: ClassValue;
  /** An enum's member has `name` and `value`, and no call. */
  attributes: Map<string, Value>;
  call?: Call;
  at: Place;
  epoch: Epoch;
}

/** A module of the project. Its variables are in its unit, which an edit replaces. */
export interface ModuleValue {
  kind: "module";
  name: string;
  /** Absent for a package with no `__init__.py`. */
  file?: string;
  /** Where its submodules are, if it is a package. */
  folders: string[];
  at: Place;
}

/**
 * A name from outside the project: `builtins.int`, `typing.Optional`, `dagster.EnvVar.int`.
 * Whatever Dagster or Pydantic exports goes by its top-level name, however it was imported.
 */
export interface External {
  kind: "external";
  name: string;
  at: Place;
}

export interface Argument {
  value: Value;
  /** The expression at the call site, or the spread that it came from. */
  at: Place;
  name?: string;
  nameAt?: Place;
}

/** A call, which is also its own result when nothing models the callee. */
export interface Call {
  kind: "call";
  /** The dotted name of an external callee, or else empty. */
  name: string;
  callee: Value;
  /** Spreads are expanded. */
  args: Argument[];
  /** Set if a spread may hold more arguments. */
  gap?: Unknown;
  at: Place;
  /** Under a branch or loop that could not be decided. */
  conditional: boolean;
  /** Inside `try` or `pytest.raises`, where a failure may be expected. */
  guarded: boolean;
  /** What it gave, if that is not the call itself. */
  result?: Value;
}

/** An attribute that is not modelled: `job.execute_in_process`, `context.resources`. */
export interface Member {
  kind: "member";
  of: Value;
  name: string;
  at: Place;
  conditional: boolean;
  guarded: boolean;
}

/** A subscript of something opaque: `Optional[int]`, `context.op_config["day"]`. */
export interface Generic {
  kind: "generic";
  base: Value;
  args: Value[];
  at: Place;
}

/** `A | B`, flattened. */
export interface Union {
  kind: "union";
  options: Value[];
  at: Place;
}

/** Stands for an argument while a function is traced. */
export interface Placeholder {
  kind: "placeholder";
  parameter: Parameter;
  at: Place;
}

export interface PathValue {
  kind: "path";
  path: string;
  at: Place;
}

/** An object of the standard library, such as an open file, given by its attributes. */
export interface StandardObject {
  kind: "object";
  attributes: Record<string, Value>;
  at: Place;
}

export const none = (at: Place): Value => ({ kind: "none", at });
export const bool = (value: boolean, at: Place): Value => ({ kind: "bool", value, at });
export const int = (value: number, at: Place): Value => ({ kind: "int", value, at });
export const str = (value: string, at: Place): Str => ({ kind: "str", value, at });
export const native = (invoke: Model, at: Place): Native => ({ kind: "native", invoke, at });
export const external = (name: string, at: Place): External => ({ kind: "external", name, at });
export const unknown = (reason: string, at: Place): Unknown => ({ kind: "unknown", reason, at });

const opaqueKinds = new Set([
  "unknown",
  "external",
  "call",
  "member",
  "generic",
  "union",
  "placeholder",
]);

export function isOpaque(value: Value): value is Opaque {
  return opaqueKinds.has(value.kind);
}

export function isSequence(value: Value | undefined): value is Sequence {
  return value?.kind === "list" || value?.kind === "tuple" || value?.kind === "set";
}

/** The unknown that follows from not being able to use `value`. It keeps the first reason. */
export function unknownFrom(value: Value | undefined, at: Place): Unknown {
  const computed = "it is computed in a way that cannot be read from source";
  switch (value?.kind) {
    case "unknown":
      return value;
    case "external":
      return unknown(`${value.name} is outside the project`, at);
    case "call":
      return value.name === ""
        ? unknownFrom(value.callee, at)
        : unknown(`${value.name.replace(/^builtins\./, "")}() has to run to give its result`, at);
    case "member":
      return unknownFrom(value.of, at);
    case "generic":
      return unknownFrom(value.base, at);
    case "list":
    case "tuple":
    case "set":
    case "dict":
      return value.gap ?? unknown(computed, at);
    default:
      return unknown(computed, at);
  }
}
