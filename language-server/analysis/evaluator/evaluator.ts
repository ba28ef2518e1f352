/**
 * The state of one evaluation. The evaluator runs what can be known from source and treats the
 * rest as unknown. It knows Python's core, and takes all else from a `Library`.
 */
import type { Place } from "../syntax/source.ts";
import { LimitReached, limits, Raised } from "./limits.ts";
import type { Program } from "./program.ts";
import type { Unit } from "./unit.ts";
import { unknown } from "./values.ts";
import type {
  Call,
  Dict,
  Epoch,
  LibraryValue,
  Model,
  Sequence,
  Unknown,
  Value,
  ValueOf,
} from "./values.ts";

/** How one kind of library value answers Python's operations. Nothing means "not modelled". */
export interface Behaviour<Self> {
  /** The classes that `isinstance` finds it to be. */
  types?(self: Self): string[];
  attribute?(run: Evaluator, self: Self, name: string, at: Place): Value | undefined;
  call?(run: Evaluator, self: Self, call: Call): Value | undefined;
  operate?(self: Self, operator: string, other: Value, at: Place): Value | undefined;
  /** Told of each loop over it, unpacking and subscript. */
  takenApart?(run: Evaluator, self: Self, at: Place): void;
  /** What it equals, if not only itself. */
  identity?(self: Self): string;
  text?(self: Self): string;
}

export type Behaviours = { [Kind in LibraryValue["kind"]]?: Behaviour<ValueOf<Kind>> };

export interface Library {
  /** By dotted name. The methods of built-in types are here too, as `builtins.str.upper`. */
  callables: ReadonlyMap<string, Model>;
  constants: ReadonlyMap<string, (run: Evaluator, at: Place) => Value>;
  /** For calls that stay calls, since rules want to see them: what is inside their result. */
  contents: ReadonlyMap<string, Model>;
  behaviours: Behaviours;
  /** Packages that are always the modelled ones, even if a folder of the project has their name. */
  packages: string[];
  /** The one name of something that can be imported by several paths. */
  canonicalName(name: string): string;
  /** What an unmodelled callable gives, if more can be said than that it is unknown. */
  fallback(run: Evaluator, call: Call): Value | undefined;
}

const parentExceptions = new Map([
  ["KeyError", ["LookupError"]],
  ["IndexError", ["LookupError"]],
  ["FileNotFoundError", ["OSError", "IOError"]],
  ["ModuleNotFoundError", ["ImportError"]],
]);

export class Evaluator {
  readonly program: Program;
  readonly library: Library;
  readonly unit: Unit;
  epoch: Epoch;
  /** Values older than this serial were made outside the undecided branch that is running. */
  doubtSince = 0;
  /** Why that branch could not be decided. */
  doubt: Unknown | undefined;
  /** The exception names that enclosing `try` statements catch. */
  caught: string[] = [];
  guards = 0;
  /** The calls of the project's functions that are under way, each with the doubt that it began in. */
  readonly stack: { call: Call; doubtSince: number }[] = [];
  #steps: number;
  #isInBulk = false;

  constructor(program: Program, unit: Unit) {
    this.program = program;
    this.library = program.library;
    this.unit = unit;
    this.epoch = { unit, serial: program.nextSerial() };
    this.#steps = unit.isolated ? limits.tracedSteps : limits.steps;
  }

  spend(steps = 1): void {
    this.#steps -= steps;
    if (this.#steps < 0) throw new LimitReached("it takes too many steps to evaluate");
  }

  /** Lets the statements after one that ran out of steps have a few of their own. */
  refill(): void {
    this.#steps = Math.max(this.#steps, limits.tracedSteps);
  }

  /** For what is done once for each of a project's many models. Its steps count for less. */
  inBulk<Result>(work: () => Result): Result {
    if (this.#isInBulk) return work();
    this.#isInBulk = true;
    this.#steps *= limits.bulkFactor;
    try {
      return work();
    } finally {
      this.#steps /= limits.bulkFactor;
      this.#isInBulk = false;
    }
  }

  behaviourOf(value: Value): Behaviour<Value> | undefined {
    return (this.library.behaviours as Record<string, Behaviour<Value> | undefined>)[value.kind];
  }

  /** The value itself, unless it is a call whose result can be looked into. */
  opened(value: Value): Value {
    return (value.kind === "call" && this.library.contents.get(value.name)?.(this, value)) || value;
  }

  sequence(kind: Sequence["kind"], items: Value[], at: Place, gap?: Unknown): Sequence {
    this.spend(items.length >> 4);
    if (items.length <= limits.size) return { kind, items, gap, at, epoch: this.epoch };
    return { kind, items: [], gap: unknown("it has too many items", at), at, epoch: this.epoch };
  }

  list(items: Value[], at: Place, gap?: Unknown): Sequence {
    return this.sequence("list", items, at, gap);
  }

  dict(at: Place, gap?: Unknown): Dict {
    return { kind: "dict", entries: new Map(), gap, at, epoch: this.epoch };
  }

  /** From here until `restoreDoubt`, what runs might not run at all. */
  beginDoubt(cause: Unknown): void {
    this.epoch = { unit: this.unit, serial: this.program.nextSerial() };
    this.doubtSince = this.epoch.serial;
    this.doubt = cause;
    this.caught = [];
  }

  /** Runs `work`, and ends any doubt that begins in it. */
  containingDoubt<Result>(work: () => Result): Result {
    const { doubtSince, doubt, caught } = this;
    try {
      return work();
    } finally {
      this.doubtSince = doubtSince;
      this.doubt = doubt;
      this.caught = caught;
    }
  }

  doubting<Result>(cause: Unknown, work: () => Result): Result {
    return this.containingDoubt(() => {
      this.beginDoubt(cause);
      return work();
    });
  }

  /** Changes a value for certain, or else only marks it as possibly changed. */
  change(
    target: { epoch: Epoch },
    certainly: () => void,
    possibly: (cause: Unknown) => void,
  ): void {
    const { unit, serial } = target.epoch;
    if (unit !== this.unit) {
      this.unit.changesOthers = true;
      if (this.program.sealed) return;
    }
    if (this.doubt && (serial < this.doubtSince || unit !== this.unit)) possibly(this.doubt);
    else certainly();
  }

  /**
   * Raises a Python exception if a `try` waits for it. Otherwise evaluation goes on with an
   * unknown, since the cause is more often our view of the environment than the user's code.
   */
  fail(classNames: string | string[], reason: string, at: Place): Unknown {
    const own = [classNames]
      .flat()
      .flatMap((name) => [name, ...(parentExceptions.get(name) ?? [])]);
    const names = [...own, "Exception", "BaseException"];
    if (names.some((name) => this.caught.includes(name))) throw new Raised(names);
    return unknown(reason, at);
  }
}
