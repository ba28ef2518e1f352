/** Variables, and the state of one running function. */
import type { ParsedFile } from "../syntax/tree.ts";
import type { Exit } from "./unit.ts";
import type { ClassValue, Epoch, Field, ModuleValue, Sequence, Value } from "./values.ts";

export interface ModuleContext {
  value: ModuleValue;
  parsed: ParsedFile;
}

export class Scope {
  variables = new Map<string, Value>();
  readonly parent: Scope | undefined;
  readonly module: ModuleContext;
  readonly epoch: Epoch;
  /** Where assignments go for names that `global` or `nonlocal` declares. */
  redirects: Map<string, Scope> | undefined;
  /** Set in a class body, which collects annotated names and is hidden from its methods. */
  fields: Field[] | undefined;
  /** Set in a method's closure, for `super()`. */
  owner: ClassValue | undefined;
  frame: Frame | undefined;

  constructor(module: ModuleContext, epoch: Epoch, parent?: Scope) {
    this.module = module;
    this.epoch = epoch;
    this.parent = parent;
  }

  lookup(name: string): Value | undefined {
    return this.variables.get(name) ?? this.parent?.lookup(name);
  }

  /** The nearest scope, from this one outwards, that passes the test. */
  find(test: (scope: Scope) => boolean): Scope | undefined {
    return test(this) ? this : this.parent?.find(test);
  }
}

export interface Frame {
  /** The first argument, for `super()`. */
  receiver: Value | undefined;
  returns: Exit[];
  yields: Exit[];
  /** A generator's result. */
  yielded: Sequence | undefined;
}
