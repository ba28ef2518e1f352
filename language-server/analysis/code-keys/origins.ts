/** Which variables may hold the very object that an expression gives. */
import type { Occurrence } from "../syntax/scopes.ts";
import { encloses } from "../syntax/source.ts";
import type { Expression, FunctionNode, Name } from "../syntax/tree.ts";
import { childrenOf, pathTo, targetNames, walk, type SyntaxNode } from "../syntax/walk.ts";
import type { Modules, Variable } from "./modules.ts";
import type { Piece } from "./pieces.ts";
import { chainOf, lastNameOf } from "./uses.ts";

export interface Origins {
  variables: Set<Variable>;
  /** With whether it is something inside the argument. */
  parameters: Map<string, boolean>;
  externals: Set<string>;
}

export const noOrigins = (): Origins => ({
  variables: new Set(),
  parameters: new Map(),
  externals: new Set(),
});

/** What a binding gives its variable: that value, or with `isItem` something out of it. */
export function boundValues({
  name,
  binder,
}: Occurrence): { value: Expression; isItem: boolean }[] {
  const binds = (target: Expression | undefined): boolean => targetNames(target).includes(name);
  switch (binder?.kind) {
    case "assign":
      return binder.value ? [{ value: binder.value, isItem: !binder.targets.includes(name) }] : [];
    case "augment":
    case "walrus":
      return [{ value: binder.value, isItem: false }];
    case "for":
      return [{ value: binder.iterable, isItem: true }];
    case "match":
      return [{ value: binder.subject, isItem: true }];
    case "with":
      return binder.items
        .filter(({ target }) => binds(target))
        .map(({ value }) => ({ value, isItem: false }));
    case "comprehension":
      return binder.clauses
        .filter(({ target }) => binds(target))
        .map(({ value }) => ({ value, isItem: true }));
    case "function": {
      const value = binder.parameters.find((each) => each.name === name)?.default;
      return value ? [{ value, isItem: false }] : [];
    }
    default:
      return [];
  }
}

export function isParameter({ name, binder }: Occurrence): boolean {
  return binder?.kind === "function" && binder.name !== name;
}

/** An assignment further down a function is seen only in a loop, or by code that runs later. */
export function mayBeSeen(
  { binder }: Occurrence,
  use: Name,
  scope: SyntaxNode | undefined,
): boolean {
  if (binder?.kind !== "assign" || binder.start < use.end || scope?.kind !== "function")
    return true;
  return pathTo(scope.body, use).some(
    (node) =>
      /^(function|class|comprehension)$/.test(node.kind) ||
      ((node.kind === "for" || node.kind === "while") && encloses(node, binder)),
  );
}

export function returnedBy({ body }: FunctionNode): Expression[] {
  const values: Expression[] = [];
  walk(body, (node) => {
    if ((node.kind === "return" || node.kind === "yield") && node.value) values.push(node.value);
    return node.kind !== "function";
  });
  return values;
}

// Aliases of aliases do not go this far, and a chain of calls must not fill the stack.
const maxDepth = 100;

/** With `isDeep` it is asked of something inside the value, which a copy shares with its original. */
export function originsOf(
  modules: Modules,
  start: Piece,
  top: Expression,
  isDeep: boolean,
): Origins {
  const found = noOrigins();
  const seen = [new Set<Expression>(), new Set<Expression>()];
  let depth = 0;

  function followBindings(piece: Piece, bindings: Occurrence[], deep: boolean): void {
    for (const binding of bindings) {
      const holder = piece.file.pieceAt(binding.name) ?? piece;
      const { id } = binding.name;
      if (isParameter(binding) && holder === start)
        found.parameters.set(id, deep || !!found.parameters.get(id));
      for (const { value, isItem } of boundValues(binding)) follow(holder, value, deep || isItem);
    }
  }

  function followChain(piece: Piece, root: Name, path: string[], deep: boolean): void {
    if (piece.file.scopeOf(root))
      followBindings(piece, piece.file.bindingsOf(root), deep || path.length > 0);
    const { ends, modules: whole, externals } = modules.resolve(piece, { root, path });
    for (const name of externals) {
      if (name.startsWith("sys.modules")) addModule(piece);
      else found.externals.add(name);
    }
    for (const module of whole) found.variables.add(modules.variable(module, "*"));
    for (const { variable, rest } of ends) {
      found.variables.add(variable);
      const [binder] = variable.binders;
      if (binder)
        followBindings(binder, binder.file.globalBindings(variable.name), deep || rest.length > 0);
    }
  }

  function addModule(piece: Piece): void {
    found.variables.add(modules.variable(modules.holding(piece), "*"));
  }

  function followCall(piece: Piece, node: Expression & { kind: "call" }, deep: boolean): void {
    const { callee, args } = node;
    const meaning = modules.meaningOf(piece, callee);
    if (
      meaning?.externals.some((name) => /^builtins\.(globals|locals|vars)$/.test(name)) &&
      args.length === 0
    )
      addModule(piece);
    for (const name of meaning?.externals ?? [])
      if (name.endsWith(".getcontext")) found.externals.add(name);
    for (const { variable } of meaning?.ends ?? [])
      for (const binder of variable.binders) {
        if (binder.node.kind !== "function") continue;
        // A cache hands the same object to every caller.
        if (binder.node.decorators.length > 0) found.variables.add(variable);
        for (const value of returnedBy(binder.node)) follow(binder, value, deep);
      }
    const takesOut = /^(get\w*|setdefault|pop|next|vars|type|cast)$/.test(lastNameOf(callee));
    if (!deep && !takesOut) return;
    if (
      callee.kind === "attribute" &&
      !meaning?.externals.length &&
      !modules.meaningOf(piece, callee.object)?.modules.length
    )
      follow(piece, callee.object, true);
    if (deep || callee.kind === "name") for (const { value } of args) follow(piece, value, true);
  }

  function follow(piece: Piece, node: Expression, deep: boolean): void {
    const done = seen[Number(deep)];
    if (depth > maxDepth || !done || done.size === done.add(node).size) return;
    depth++;
    const chain = chainOf(node);
    if (chain) followChain(piece, chain.root, chain.path, deep);
    else if (node.kind === "attribute" || node.kind === "subscript")
      follow(piece, node.object, true);
    else if (node.kind === "call") followCall(piece, node, deep);
    else if (node.kind === "conditional")
      for (const arm of [node.then, node.otherwise]) follow(piece, arm, deep);
    else if (
      node.kind !== "function" &&
      node.kind !== "fstring" &&
      (deep || /^(logical|walrus|starred)$/.test(node.kind))
    )
      for (const child of childrenOf(node)) follow(piece, child as Expression, deep);
    depth--;
  }

  follow(start, top, isDeep);
  return found;
}
