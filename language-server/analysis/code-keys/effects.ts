/**
 * Which statements change a variable as the location is imported: by assigning to it, by changing its
 * value in place, or by calling something that does. What a step changes ends with its process.
 */
import { addTo } from "../../../common/collections.ts";
import { textOf } from "../syntax/source.ts";
import { Changes, isContainer, type Change } from "./changes.ts";
import { isDagster, type Meaning, type Modules, type Variable } from "./modules.ts";
import { isPauseDue } from "./pauses.ts";
import type { Piece } from "./pieces.ts";
import { lastNameOf, type Timing, type Use } from "./uses.ts";

/** Code in a piece, with what makes it run. */
interface Spot {
  piece: Piece;
  timing: Timing;
}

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
  readonly #reads: (Spot & { passed: Variable[] })[] = [];
  readonly #changers = new Map<Variable | string, Spot[]>();
  readonly #named = new Set<string>();
  /** Where a statement stands among those that set what it reads. */
  readonly #positions = new Map<Piece, string[]>();
  readonly #writers = new Map<Variable | string, Piece[]>();

  constructor(modules: Modules) {
    this.#modules = modules;
  }

  *find(): Generator<void> {
    const pieces = [...this.#modules.turns.keys()].filter(({ kind }) => kind !== "import");
    yield* this.#findCallers(pieces);
    const classes = new Map<string, Piece[]>();
    for (const piece of this.#callers.keys())
      for (const member of piece.node.kind === "class" ? piece.node.body : [])
        if (member.kind === "function") addTo(classes, member.name.id, piece);
    const changes = new Changes(this.#modules, (method) => classes.get(method) ?? []);
    for (const piece of pieces) {
      for (const change of changes.in(piece, (timing) => this.#runs(piece, timing)))
        this.#note(piece, change);
      if (isPauseDue()) yield;
    }
    for (const [changed, spots] of this.#changers) {
      this.#writers.set(changed, this.#inOrder(this.#statementsBehind(spots)));
      if (isPauseDue()) yield;
    }
    const readers = new Map<Variable, Spot[]>();
    for (const read of this.#reads)
      for (const variable of read.passed)
        if (variable.binders.length > 1 || this.#writers.has(variable))
          addTo(readers, variable, read);
    yield;
    for (const [variable, spots] of readers) {
      const setters = new Set([...variable.binders, ...this.writersOf(variable)]);
      if (setters.size < 2 || [...setters].every(({ kind }) => kind === "import")) continue;
      const turns = [...setters].map((each) => this.#turnOf(each));
      for (const reader of this.#statementsBehind(spots)) {
        if (setters.has(reader)) continue;
        const position = turns.filter((turn) => turn < this.#turnOf(reader)).length;
        addTo(this.#positions, reader, `${variable.name} ${position}`);
      }
      if (isPauseDue()) yield;
    }
  }

  /** The statements that change a variable, or the settings of a library. */
  writersOf(changed: Variable | string): Piece[] {
    return this.#writers.get(changed) ?? [];
  }

  mayChange(variable: Variable): boolean {
    const any = variable.module.variables.get("*");
    return this.#writers.has(variable) || (!!any && this.#writers.has(any));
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
    const isLate = piece.kind === "statement" && this.#turnOf(piece) >= this.#modules.firstLateTurn;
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
    const run = (
      piece: Piece,
      use: Use,
      { passed, ends }: Meaning,
      timing: Timing,
      isHeld = false,
    ): void => {
      if (timing === use.timing) this.#reads.push({ piece, timing, passed });
      if (ends.length === 0 || !(isHeld || this.#isRun(piece, use))) return;
      const binders = ends.flatMap(({ variable }) => variable.binders);
      const isDecorated = piece.node.kind === "function" && timing.when === "import";
      if (isDecorated && binders.some(({ callsArgument }) => callsArgument)) binders.push(piece);
      for (const binder of binders) {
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
      for (const { use, meaning } of this.#modules.meaningsIn(piece)) {
        const isHeld = use.timing.when === "import";
        const timing: Timing = isHeld ? { when: "call" } : use.timing;
        once(timing, () =>
          run(piece, use, meaning, timing, isHeld && piece.node.kind === "assign"),
        );
      }
    };
    for (const piece of pieces) {
      for (const { node, timing } of piece.attributes) if (timing.when === "import") name(node);
      for (const { use, meaning } of this.#modules.meaningsIn(piece))
        if (use.timing.when === "import") run(piece, use, meaning, use.timing);
      if (isPauseDue()) yield;
    }
    for (const work of pending) {
      work();
      if (isPauseDue()) yield;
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
    for (const variable of origins.variables) {
      const isOwnBinding =
        timing.when === "import" && variable.binders.length === 1 && variable.binders[0] === piece;
      if (!isOwnBinding && (isStore || !isImmutable(variable)))
        addTo(this.#changers, variable, spot);
    }
    for (const name of origins.externals)
      if (!idleLibraries.test(name) && (isStore || libraryOf(name) === "os.environ"))
        addTo(this.#changers, libraryOf(name), spot);
    // What is inside an instance may belong to its class.
    const isOwn = origins.parameters.has("cls");
    if (piece.node.kind === "class" && (isOwn || origins.parameters.get("self")))
      for (const type of this.#lineage(piece))
        if (isOwn || hasSharedContainer(type))
          addTo(
            this.#changers,
            this.#modules.variable(this.#modules.holding(type), type.name),
            spot,
          );
  }

  #lineage(first: Piece): Set<Piece> {
    const classes = new Set([first]);
    for (const piece of classes)
      for (const { value } of piece.node.kind === "class" ? piece.node.bases : [])
        for (const { variable } of this.#modules.meaningOf(piece, value)?.ends ?? [])
          for (const binder of variable.binders) classes.add(binder);
    return classes;
  }
}

/** Pydantic and dataclasses give each instance its own copy of an annotated field. */
function hasSharedContainer({ node }: Piece): boolean {
  if (node.kind !== "class") return false;
  const isPlain = node.bases.length + node.decorators.length === 0;
  return node.body.some(
    (member) =>
      member.kind === "assign" &&
      isContainer(member.value) &&
      (isPlain || !member.annotation || textOf(member.annotation).includes("ClassVar")),
  );
}

const givesImmutable = /^(getenv|Path|str|int|float|bool|ZoneInfo|timedelta|frozenset|parent)$/;

function isImmutable({ binders }: Variable): boolean {
  return (
    binders.length > 0 &&
    binders.every(({ node }) =>
      node.kind === "assign"
        ? !!node.value &&
          (/^(str|fstring|int|float|bool|comparison)$/.test(node.value.kind) ||
            (node.value.kind === "binary" && node.value.operator === "/") ||
            (node.value.kind !== "name" && givesImmutable.test(lastNameOf(node.value))))
        : node.kind === "function" &&
          node.decorators.every((each) => /asset|^(op|job|graph)$/.test(lastNameOf(each))),
    )
  );
}
