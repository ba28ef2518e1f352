/** What the assignments and calls of one piece may change in place. */
import type { Occurrence } from "../syntax/scopes.ts";
import { textOf } from "../syntax/source.ts";
import type { ArgumentNode, CallNode, Expression, FunctionNode } from "../syntax/tree.ts";
import { isDagster, type Modules, type Variable } from "./modules.ts";
import { noOrigins, originsOf, type Origins } from "./origins.ts";
import type { Piece } from "./pieces.ts";
import { lastNameOf, mutators, type CallSite, type Site, type Timing } from "./uses.ts";

export interface Change {
  origins: Origins;
  timing: Timing;
  /** An assignment changes even a function or a module. A call changes only what is mutable. */
  isStore: boolean;
}

const logs =
  /^(print|pprint|debug|info|warn|warning|error|exception|critical|log|mkdir|isinstance|len)$/;
const keepsArguments =
  /^(append|appendleft|extend|add|update|insert|remove|discard|setdefault|write|dump)$/;
const setsLibrary = /seed|^set|^register|^use$|^chdir$|^putenv$|^configure|^load_dotenv$|^tzset$/;
// These leave tables, macros and functions behind for every later `duckdb.sql`.
const ownConnection = /^duckdb\.(sql|query|execute\w*|create_function|load_extension)$/;

// A chain of calls that passes one argument on must not fill the stack.
const maxDepth = 200;

export class Changes {
  readonly #modules: Modules;
  /** By a method's name, the classes that have one. */
  readonly #classesWith: (method: string) => Piece[];
  readonly #whenCalled = new Map<Piece, Change[]>();
  #depth = 0;

  constructor(modules: Modules, classesWith: (method: string) => Piece[]) {
    this.#modules = modules;
    this.#classesWith = classesWith;
  }

  in(piece: Piece, runs: (timing: Timing) => boolean): Change[] {
    const changes: Change[] = [];
    for (const site of piece.stores)
      if (runs(site.timing)) changes.push(...this.#stored(piece, site));
    for (const site of piece.calls)
      if (runs(site.timing)) changes.push(...this.#called(piece, site));
    return changes;
  }

  /** Those of a function, or of a class's method. With no name, that is its constructor. */
  #onCall(piece: Piece, method?: string): Change[] {
    if (!this.#whenCalled.has(piece) && this.#depth < maxDepth) {
      this.#whenCalled.set(piece, []);
      this.#depth++;
      this.#whenCalled.set(
        piece,
        this.in(piece, ({ when }) => when === "call"),
      );
      this.#depth--;
    }
    return this.#whenCalled.get(piece)?.filter(({ timing }) => timing.method === method) ?? [];
  }

  /** Whether a call of what the piece binds may leave something behind for the next. */
  #hasState(piece: Piece): boolean {
    const { node, uses } = piece;
    const mutable =
      node.kind === "function" ? node.parameters.filter((each) => isContainer(each.default)) : [];
    const changesDefault = (): boolean =>
      this.#onCall(piece).some(({ origins }) =>
        mutable.some(({ name }) => origins.parameters.has(name.id)),
      );
    if (mutable.length > 0 && changesDefault()) return true;
    return uses
      .filter(({ timing, isRun }) => timing.when === "import" && isRun === true)
      .flatMap((use) => this.#modules.resolve(piece, use).ends)
      .some(({ variable }) => variable.binders.some((each) => each.hasClosureState));
  }

  #stored(piece: Piece, { node, timing }: Site<Expression>): Change[] {
    const modules = this.#modules;
    const only = (variables: Variable[]): Change[] => [
      { origins: { ...noOrigins(), variables: new Set(variables) }, timing, isStore: true },
    ];
    if (node.kind === "name") return only([modules.variable(modules.holding(piece), node.id)]);
    if (node.kind === "starred")
      return [{ origins: originsOf(modules, piece, node.value, false), timing, isStore: false }];
    if (node.kind !== "attribute" && node.kind !== "subscript") return [];
    const origins = originsOf(modules, piece, node.object, false);
    if (node.kind === "attribute") {
      const owners = modules.meaningOf(piece, node.object)?.modules ?? [];
      if (owners.length > 0)
        return only(owners.map((each) => modules.variable(each, node.name.id)));
      if (origins.externals.delete("builtins")) origins.externals.add(`builtins.${node.name.id}`);
    }
    return [{ origins, timing, isStore: true }];
  }

  #called(piece: Piece, { node, timing, purpose }: CallSite): Change[] {
    const { callee, args } = node;
    const modules = this.#modules;
    const meaning = modules.meaningOf(piece, callee);
    if (callee.kind === "call" || isDagster(meaning)) return [];
    const name = lastNameOf(callee);
    const changed = (value: Expression, isDeep: boolean, isStore = false): Change => ({
      origins: originsOf(modules, piece, value, isDeep),
      timing,
      isStore,
    });
    const externals = meaning?.externals ?? [];
    const isModule =
      callee.kind === "attribute" && !!modules.meaningOf(piece, callee.object)?.modules.length;
    const receiver = callee.kind === "attribute" && !isModule ? callee.object : undefined;
    const binders = receiver
      ? []
      : (meaning?.ends.flatMap(({ variable }) => variable.binders) ?? []);
    const owners = receiver
      ? externals.length > 0 || isPlainContainer(piece, receiver)
        ? []
        : this.#classesWith(name)
      : binders.filter(isDefinition);

    const changes = owners.flatMap((owner) =>
      this.#onCall(owner, receiver && name).flatMap(({ origins, isStore }) =>
        [...origins.parameters].flatMap(([parameter, isDeep]) => {
          const fn = owner.node.kind === "function" ? owner.node : undefined;
          const isSelf = !fn && /^(self|cls)$/.test(parameter);
          const values = isSelf ? (receiver ? [receiver] : []) : argumentsFor(node, parameter, fn);
          return values.map((value) => changed(value, isDeep, isStore));
        }),
      ),
    );
    // What is called may be a bound method, or a closure that shares its state with others.
    for (const binder of binders) {
      const isAlias = purpose === "effect" && !isDefinition(binder);
      if (!isAlias && !this.#hasState(binder)) continue;
      const change = changed(callee, false, !isAlias);
      for (const id of binder.binds)
        change.origins.variables.add(modules.variable(modules.holding(binder), id));
      changes.push(change);
    }
    if ((owners.length > 0 && !receiver) || logs.test(name)) return changes;
    if (/^((set|del)attr|object)$/.test(name) && args[0])
      return [changed(args[0].value, false, true)];
    if (receiver && (purpose !== "result" || mutators.test(name)))
      changes.push(changed(receiver, false));
    const isSetting = setsLibrary.test(name) || externals.some((each) => ownConnection.test(each));
    if (purpose !== "result" && externals.length > 0 && isSetting) {
      const origins = { ...noOrigins(), externals: new Set(externals) };
      changes.push({ origins, timing, isStore: true });
    }
    const isUnknownEffect =
      purpose === "effect" && owners.length === 0 && !keepsArguments.test(name);
    if (isUnknownEffect || /^(next|heappop)$/.test(name))
      for (const { value, name: keyword } of args)
        if (!keyword || value.kind === "name") changes.push(changed(value, false));
    return changes;
  }
}

export const isContainer = (node: Expression | undefined): boolean =>
  /^(list|dict|set|comprehension|call)$/.test(node?.kind ?? "");

/** A variable that is sure to hold one of Python's own containers, whose `get` is not that of any class. */
function isPlainContainer({ file }: Piece, node: Expression): boolean {
  const bindings = node.kind === "name" ? file.bindingsOf(node) : [];
  const isPlain = ({ name, binder }: Occurrence): boolean => {
    if (binder?.kind === "assign")
      return (
        binder.targets.includes(name) &&
        /^(list|dict|set|comprehension)$/.test(binder.value?.kind ?? "")
      );
    const parameters = binder?.kind === "function" ? binder.parameters : [];
    const annotation = parameters.find((each) => each.name === name)?.annotation;
    return !!annotation && /^(dict|list|set)(\[[^|]*\])?$/i.test(textOf(annotation));
  };
  return bindings.length > 0 && bindings.every(isPlain);
}

const isDefinition = ({ node }: Piece): boolean =>
  node.kind === "function" || node.kind === "class";

/** Those that may fill a parameter. A method's are not told apart by position. */
function argumentsFor(
  { args }: CallNode,
  parameter: string,
  fn: FunctionNode | undefined,
): Expression[] {
  const position =
    fn?.parameters.findIndex(({ name, form }) => name.id === parameter && !form.startsWith("*")) ??
    -1;
  const isUnsure = position < 0 || args.some(({ spread }) => spread);
  const fills = ({ name }: ArgumentNode, index: number): boolean =>
    isUnsure || (name ? name.id === parameter : index === position);
  return args.filter(fills).map(({ value }) => value);
}
