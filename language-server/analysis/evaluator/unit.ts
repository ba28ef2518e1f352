/** The record of evaluating one module, or one function on request. It is what gets cached. */
import type { Place } from "../syntax/source.ts";
import type { Scope } from "./scope.ts";
import type {
  Call,
  FunctionValue,
  Member,
  Modelled,
  ModuleValue,
  Unknown,
  Value,
} from "./values.ts";

export class Unit {
  /** Every call of something outside the project, of a class, or of a definition, in order. */
  readonly calls: Call[] = [];
  /** Every attribute that was read from something opaque, such as `context.resources`. */
  readonly members: Member[] = [];
  /** Every definition that was made, whether or not a code location holds it. */
  readonly definitions: Modelled["definition"][] = [];
  /** Every asset key that was spelled out. */
  readonly keys: Modelled["key"][] = [];
  /** Why parts of it were not evaluated: a syntax error, or a limit. */
  readonly gaps: Unknown[] = [];

  /** The files and folders whose content it depends on, and the units whose variables it read. */
  readonly files = new Set<string>();
  readonly uses = new Set<Unit>();
  /** The modules that it imported, by file, whether or not it read from them. */
  readonly imports = new Map<string, ModuleValue>();
  /** The libraries that it imported `*` from. */
  readonly starred: string[] = [];
  /** Whether it changed a value that belongs to another unit, as a registry's users do. */
  changesOthers = false;
  /** Set for a trace, which gets few steps and reads no data files. */
  isolated = false;
  /** Set once an edit has outdated it. */
  stale = false;
}

export interface LoadedModule {
  unit: Unit;
  scope: Scope;
}

export interface Exit {
  value: Value;
  /** The `return` or `yield`. */
  at: Place;
  conditional: boolean;
}

/** What a function does when it is called with placeholders. Both arms of a branch are taken. */
export interface Trace {
  fn: FunctionValue;
  unit: Unit;
  /** Reaching the end of the body counts as returning `None`, at the function's name. */
  returns: Exit[];
  /** A `yield from` of something unreadable yields one unknown. */
  yields: Exit[];
}
