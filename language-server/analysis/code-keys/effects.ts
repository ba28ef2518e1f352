/**
 * Which statements change a variable as the location is imported: by assigning to it, by changing its
 * value in place, or by calling something that does. What a step changes ends with its process.
 */
import { addTo, cachedBy } from "../../../common/collections.ts";
import type { Expression } from "../syntax/tree.ts";
import { isDagster, type Modules, type Variable } from "./modules.ts";
import { originsOf, type Origins } from "./origins.ts";
import type { Piece } from "./pieces.ts";
import { lastNameOf, type CallSite, type Site, type Timing, type Use } from "./uses.ts";

/** Code in a piece, with what makes it run. */
interface Spot {
  piece: Piece;
  timing: Timing;
}

interface Change {
  origins: Origins;
  timing: Timing;
  /** An assignment changes even a function or a module. A call changes only what is mutable. */
  isStore: boolean;
}

const logs =
  /^(print|pprint|debug|info|warn|warning|error|exception|critical|log|mkdir|isinstance|len)$/;
const keepsArguments =
  /^(append|appendleft|extend|add|update|insert|remove|discard|setdefault|write|dump)$/;
const mutators =
  /^(pop\w*|setdefault|add\w*|register\w*|set_\w+|update|append|insert|execute\w*|readline|send)$/;
const setsLibrary = /seed|^set|^register|^use$|^chdir$|^putenv$|^configure|^load_dotenv$|^tzset$/;
const idleLibraries = /^(logging|warnings|structlog|loguru|sys\.path|dagster)/;

/** `os` has much to do that the environment has no bearing on. */
export function libraryOf(external: string): string {
  if (/^(os\.(environ|getenv|putenv)|dotenv)/.test(external)) return "os.environ";
  return /^(builtins\.\w+|os\.chdir|[^.]*)/.exec(external)?.[0] ?? "";
}

export class Effects {
  readonly #modules: Modules;
  /** For each piece that may be called during the import, where from. */
  readonly #callers = new Map<Piece, Spot[]>();
  readonly #readers = new Map<Variable, Spot[]>();
  readonly #changers = new Map<Variable | string, Spot[]>();
  readonly #named = new Set<string>();
  readonly #changingMethods = new Set<string>();
  /** Where a statement stands among those that set what it reads. */
  readonly #positions = new Map<Piece, string[]>();
  readonly #writers = new Map<Variable | string, Piece[]>();

  constructor(modules: Modules) {
    this.#modules = modules;
  }

  *find(): Generator<void> {
    const pieces = [...this.#modules.turns.keys()];
    yield* this.#findCallers(pieces);
    for (const piece of this.#callers.keys())
      if (piece.node.kind === "class")
        for (const { origins, timing } of this.#ownChanges(piece))
          if (timing.method && origins.parameters.has("self"))
            this.#changingMethods.add(timing.method);
    for (const piece of pieces) {
      for (const change of this.#changesIn(piece, (timing) => this.#runs(piece, timing), true))
        this.#note(piece, change);
      yield;
    }
    for (const [changed, spots] of this.#changers)
      this.#writers.set(changed, this.#inOrder(this.#statementsBehind(spots)));
    for (const [variable, spots] of this.#readers) {
      const setters = new Set([...variable.binders, ...this.writersOf(variable)]);
      if (setters.size < 2 || [...setters].every(({ kind }) => kind === "import")) continue;
      const turns = [...setters].map((each) => this.#turnOf(each));
      for (const reader of this.#statementsBehind(spots)) {
        if (setters.has(reader)) continue;
        const position = turns.filter((turn) => turn < this.#turnOf(reader)).length;
        addTo(this.#positions, reader, `${variable.name} ${position}`);
      }
      yield;
    }
  }

  /** The statements that change a variable, or the settings of a library. */
  writersOf(changed: Variable | string): Piece[] {
    return this.#writers.get(changed) ?? [];
  }

  /** All that set the variable, in the order that they run. */
  settersOf(variable: Variable): Piece[] {
    const writers = this.writersOf(variable);
    return writers.length === 0
      ? variable.binders
      : this.#inOrder(new Set([...variable.binders, ...writers]));
  }

  /** It differs if the statement has moved past one that sets what it reads. */
  positionOf(piece: Piece): string {
    const isLate = this.#turnOf(piece) >= this.#modules.firstLateTurn && piece.kind === "statement";
    return (isLate ? "late" : "") + (this.#positions.get(piece)?.toSorted().join() ?? "");
  }

  /** What may call it during the import, however indirectly. */
  callersOf(first: Piece): Piece[] {
    const found = new Set([first]);
    for (const piece of found)
      for (const caller of this.#callers.get(piece) ?? []) found.add(caller.piece);
    return [...found].slice(1);
  }

  #turnOf(piece: Piece): number {
    return this.#modules.turns.get(piece) ?? -1;
  }

  #inOrder(pieces: Set<Piece>): Piece[] {
    return [...pieces].sort((a, b) => this.#turnOf(a) - this.#turnOf(b));
  }

  #runs(piece: Piece, { when, method }: Timing): boolean {
    if (when === "import" || when === "step") return when === "import";
    return this.#callers.has(piece) && (method === undefined || this.#named.has(method));
  }

  *#findCallers(pieces: Piece[]): Generator<void> {
    const pending: (() => void)[] = [];
    const waiting = new Map<string, (() => void)[]>();
    const run = (piece: Piece, use: Use, timing: Timing, isRun: boolean): void => {
      const { passed, ends } = this.#modules.resolve(piece, use);
      if (timing === use.timing)
        for (const variable of passed) addTo(this.#readers, variable, { piece, timing });
      for (const binder of isRun ? ends.flatMap(({ variable }) => variable.binders) : []) {
        if (!this.#callers.has(binder)) pending.push(() => call(binder));
        addTo(this.#callers, binder, { piece, timing });
      }
    };
    const name = (attribute: string): void => {
      if (this.#named.size === this.#named.add(attribute).size) return;
      for (const work of waiting.get(attribute) ?? []) pending.push(work);
    };
    const once = ({ when, method }: Timing, work: () => void): void => {
      if (when === "step") return;
      if (method === undefined || this.#named.has(method)) work();
      else addTo(waiting, method, work);
    };
    // A call of a piece also runs what it holds: its bases, its decorators, or the items of its table.
    const call = (piece: Piece): void => {
      for (const { node, timing } of piece.attributes) once(timing, () => name(node));
      for (const use of piece.uses) {
        const isHeld = use.timing.when === "import";
        const timing: Timing = isHeld ? { when: "call" } : use.timing;
        once(timing, () =>
          run(
            piece,
            use,
            timing,
            (isHeld && piece.node.kind === "assign") || this.#isRun(piece, use),
          ),
        );
      }
    };
    for (const piece of pieces) {
      for (const { node, timing } of piece.attributes) if (timing.when === "import") name(node);
      for (const use of piece.uses)
        if (use.timing.when === "import") run(piece, use, use.timing, this.#isRun(piece, use));
      yield;
    }
    for (const work of pending) {
      work();
      yield;
    }
  }

  /** Dagster only keeps what it is given. */
  #isRun(piece: Piece, { isRun }: Use): boolean {
    return typeof isRun === "boolean"
      ? isRun
      : !isDagster(this.#modules.meaningOf(piece, isRun.callee));
  }

  #statementsBehind(spots: Spot[]): Set<Piece> {
    const statements = new Set<Piece>();
    const [plain, wrapped] = [new Set<Piece>(), new Set<Piece>()];
    const pending = spots.map((spot) => ({ ...spot, isWrapped: false }));
    for (const { piece, timing, isWrapped } of pending) {
      if (timing.when === "import") {
        // Applying a decorator does not run its wrapper.
        if (!isWrapped || (piece.node.kind !== "function" && piece.node.kind !== "class"))
          statements.add(piece);
        continue;
      }
      const staysWrapped = isWrapped || timing.when === "wrapped";
      const seen = staysWrapped ? wrapped : plain;
      if (seen.size === seen.add(piece).size) continue;
      for (const caller of this.#callers.get(piece) ?? [])
        pending.push({ ...caller, isWrapped: staysWrapped });
    }
    return statements;
  }

  #note(piece: Piece, { origins, timing, isStore }: Change): void {
    const spot = { piece, timing };
    for (const variable of origins.variables)
      if (isStore || !isImmutable(variable)) addTo(this.#changers, variable, spot);
    for (const name of origins.externals)
      if (!idleLibraries.test(name) && (isStore || libraryOf(name) === "os.environ"))
        addTo(this.#changers, libraryOf(name), spot);
    if (piece.node.kind === "class" && origins.parameters.has("cls"))
      addTo(this.#changers, this.#modules.variable(this.#modules.holding(piece), piece.name), spot);
  }

  /** Those that need no knowledge of what it calls. */
  readonly #ownChanges = cachedBy((piece: Piece): Change[] =>
    this.#changesIn(piece, ({ when }) => when === "call", false),
  );

  readonly #changesArguments = cachedBy((first: Piece): boolean => {
    const reached = new Set([first]);
    for (const piece of reached) {
      const changed = this.#ownChanges(piece).flatMap(({ origins }) => [...origins.parameters]);
      if (changed.some((name) => name !== "self" && name !== "cls")) return true;
      for (const { node, timing } of piece.calls) {
        const callees = timing.when === "call" ? this.#calleesOf(piece, node.callee) : [];
        const passesOn = (): boolean =>
          node.args.some(
            ({ value }) => originsOf(this.#modules, piece, value, true).parameters.size > 0,
          );
        if (callees.length > 0 && passesOn()) for (const callee of callees) reached.add(callee);
      }
    }
    return false;
  });

  /** The project's functions and classes that it may be. */
  #calleesOf(piece: Piece, callee: Expression): Piece[] {
    const ends = this.#modules.meaningOf(piece, callee)?.ends ?? [];
    return ends
      .flatMap(({ variable }) => variable.binders)
      .filter(({ node }) => node.kind === "function" || node.kind === "class");
  }

  #changesIn(piece: Piece, runs: (timing: Timing) => boolean, looksIntoCalls: boolean): Change[] {
    return [
      ...piece.stores
        .filter(({ timing }) => runs(timing))
        .flatMap((site) => this.#stored(piece, site)),
      ...piece.calls
        .filter(({ timing }) => runs(timing))
        .flatMap((site) => this.#changedBy(piece, site, looksIntoCalls)),
    ];
  }

  #stored(piece: Piece, { node, timing }: Site<Expression>): Change[] {
    const modules = this.#modules;
    if (node.kind === "starred")
      return [{ origins: originsOf(modules, piece, node.value, false), timing, isStore: false }];
    const only = (variables: Variable[]): Change[] => [
      { origins: { ...noOrigins(), variables: new Set(variables) }, timing, isStore: true },
    ];
    if (node.kind === "name") return only([modules.variable(modules.holding(piece), node.id)]);
    if (node.kind !== "attribute" && node.kind !== "subscript") return [];
    const owners =
      node.kind === "attribute" ? (modules.meaningOf(piece, node.object)?.modules ?? []) : [];
    if (node.kind === "attribute" && owners.length > 0)
      return only(owners.map((module) => modules.variable(module, node.name.id)));
    const origins = originsOf(modules, piece, node.object, false);
    if (node.kind === "attribute" && origins.externals.delete("builtins"))
      origins.externals.add(`builtins.${node.name.id}`);
    return [{ origins, timing, isStore: true }];
  }

  #changedBy(
    piece: Piece,
    { node, timing, isForEffect }: CallSite,
    looksIntoCalls: boolean,
  ): Change[] {
    const { callee, args } = node;
    const modules = this.#modules;
    const [name, meaning] = [lastNameOf(callee), modules.meaningOf(piece, callee)];
    if (callee.kind === "call" || isDagster(meaning) || logs.test(name)) return [];
    const changed = (value: Expression, isDeep: boolean, isStore = false): Change => ({
      origins: originsOf(modules, piece, value, isDeep),
      timing,
      isStore,
    });
    const changes: Change[] = [];
    const isMethod =
      callee.kind === "attribute" && !modules.meaningOf(piece, callee.object)?.modules.length;
    if (
      isMethod &&
      (isForEffect || mutators.test(name) || (looksIntoCalls && this.#changingMethods.has(name)))
    )
      changes.push(changed(callee.object, false));
    const externals = meaning?.externals ?? [];
    if (/^(set|del)attr$/.test(name) && args[0]) return [changed(args[0].value, false, true)];
    if (isForEffect && externals.length > 0 && setsLibrary.test(name))
      changes.push({
        origins: { ...noOrigins(), externals: new Set(externals) },
        timing,
        isStore: true,
      });
    const callees = this.#calleesOf(piece, callee);
    const changesArguments =
      callees.length > 0
        ? looksIntoCalls && args.length > 0 && callees.some((each) => this.#changesArguments(each))
        : (isForEffect && !keepsArguments.test(name)) || /^(next|heappop|patch|object)$/.test(name);
    if (changesArguments)
      for (const { value } of args) changes.push(changed(value, callees.length > 0));
    return changes;
  }
}

const noOrigins = (): Origins => ({
  variables: new Set(),
  parameters: new Set(),
  externals: new Set(),
});

function isImmutable({ binders }: Variable): boolean {
  return (
    binders.length > 0 &&
    binders.every(({ node }) =>
      node.kind === "assign"
        ? /^(str|fstring|int|float|bool)$/.test(node.value?.kind ?? "")
        : node.kind === "function" &&
          node.decorators.every((each) => /asset|^(op|job|graph)$/.test(lastNameOf(each))),
    )
  );
}
