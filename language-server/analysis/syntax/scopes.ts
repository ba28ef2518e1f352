/** Which variable each name in a file stands for, by Python's rules of scope. */
import { cachedBy, groupBy } from "../../../common/collections.ts";
import type { Expression, Name, ParsedFile } from "./tree.ts";
import { childrenOf, targetNames, type SyntaxNode } from "./walk.ts";

export interface LexicalScope {
  /** The function, class or comprehension. A module has none, and no parent. */
  node?: SyntaxNode;
  parent?: LexicalScope;
  bound: Set<string>;
  declared: Map<string, "global" | "nonlocal">;
}

/** A variable's name as it is written once. Attributes and keywords are not variables. */
export interface Occurrence {
  name: Name;
  scope: LexicalScope;
  /** What binds it here. For a parameter, that is its function. */
  binder?: SyntaxNode;
}

export interface FileScopes {
  module: LexicalScope;
  occurrences: Map<string, Occurrence[]>;
}

/** The scope whose variable the name means when it is written in `scope`. */
export function ownerOf(scope: LexicalScope, id: string): LexicalScope {
  let owner = scope;
  let isGlobal = false;
  for (; owner.parent; owner = owner.parent) {
    // The functions of a class do not see its variables.
    if (owner !== scope && owner.node?.kind === "class") continue;
    isGlobal ||= owner.declared.get(id) === "global";
    if (!isGlobal && owner.bound.has(id) && !owner.declared.has(id)) break;
  }
  return owner;
}

export function isWithin(inner: LexicalScope | undefined, outer: LexicalScope): boolean {
  return inner !== undefined && (inner === outer || isWithin(inner.parent, outer));
}

/** Each place where the variable that `owner` has under this name is written. */
export function occurrencesOf(file: ParsedFile, owner: LexicalScope, id: string): Occurrence[] {
  return occurrencesNamed(file, id).filter(({ scope }) => ownerOf(scope, id) === owner);
}

export function occurrencesNamed(file: ParsedFile, id: string): Occurrence[] {
  return scopesOf(file).occurrences.get(id) ?? [];
}

export const scopesOf = cachedBy(({ body }: ParsedFile): FileScopes => {
  const module = newScope();
  const found: Found = new Map();
  read(found, module, body);
  return { module, occurrences: groupBy(found.values(), ({ name }) => name.id) };
});

type Found = Map<Name, Occurrence>;

function newScope(node?: SyntaxNode, parent?: LexicalScope): LexicalScope {
  return { node, parent, bound: new Set(), declared: new Map() };
}

function read(found: Found, scope: LexicalScope, nodes: (SyntaxNode | undefined)[]): void {
  for (const node of nodes) collect(found, scope, node);
}

function bind(found: Found, scope: LexicalScope, binder: SyntaxNode, name: Name): void {
  scope.bound.add(name.id);
  found.set(name, { name, scope, binder });
}

function collect(found: Found, scope: LexicalScope, node: SyntaxNode | undefined): void {
  if (!node) return;
  switch (node.kind) {
    case "str":
    case "int":
      return;
    case "name":
      if (!found.has(node)) found.set(node, { name: node, scope, binder: undefined });
      return;
    case "attribute":
      return collect(found, scope, node.object);
    case "call":
      collect(found, scope, node.callee);
      for (const { value } of node.args) collect(found, scope, value);
      return;
    case "import":
    case "from":
      for (const { name, alias } of node.names === "*" ? [] : node.names)
        bind(found, scope, node, alias ?? firstPart(name));
      return;
    case "function": {
      const inner = newScope(node, scope);
      bind(found, scope, node, node.name);
      for (const { name } of node.parameters) bind(found, inner, node, name);
      read(found, scope, [...node.decorators, node.returns]);
      for (const each of node.parameters) read(found, scope, [each.annotation, each.default]);
      return read(found, inner, node.body);
    }
    case "class":
      bind(found, scope, node, node.name);
      read(found, scope, [...node.decorators, ...node.bases.map(({ value }) => value)]);
      return read(found, newScope(node, scope), node.body);
    case "comprehension": {
      const inner = newScope(node, scope);
      const targets = node.clauses.map(({ target }) => target);
      for (const name of targets.flatMap(targetNames)) bind(found, inner, node, name);
      const [first, ...others] = node.clauses.map(({ value }) => value);
      collect(found, scope, first);
      return read(found, inner, [...others, ...targets, node.key, node.element]);
    }
    case "walrus": {
      let outer = scope;
      while (outer.node?.kind === "comprehension" && outer.parent) outer = outer.parent;
      for (const name of targetNames(node.target)) bind(found, outer, node, name);
      break;
    }
    case "global":
    case "nonlocal":
      for (const { id } of node.targets.flatMap(targetNames)) scope.declared.set(id, node.kind);
      break;
    default:
      for (const target of targetsOf(node))
        for (const name of targetNames(target)) bind(found, scope, node, name);
  }
  read(found, scope, childrenOf(node));
}

/** `import a.b` binds `a`. */
function firstPart(name: Name): Name {
  const [id = name.id] = name.id.split(".");
  return id === name.id ? name : { ...name, id, end: name.start + id.length };
}

function targetsOf(node: SyntaxNode): (Expression | undefined)[] {
  if (node.kind === "assign" || node.kind === "delete") return node.targets;
  if (node.kind === "augment" || node.kind === "for") return [node.target];
  if (node.kind === "with") return node.items.map(({ target }) => target);
  if (node.kind === "try") return node.handlers.map(({ name }) => name);
  return node.kind === "match" ? node.cases.flatMap(({ captures }) => captures) : [];
}
