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
  let [owner, isGlobal] = [scope, false];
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
  const found = new Map<Name, Occurrence>();
  for (const statement of body) collect(found, module, statement);
  return { module, occurrences: groupBy(found.values(), ({ name }) => name.id) };
});

function newScope(node?: SyntaxNode, parent?: LexicalScope): LexicalScope {
  return { node, parent, bound: new Set(), declared: new Map() };
}

function collect(found: Map<Name, Occurrence>, scope: LexicalScope, node: SyntaxNode): void {
  const read = (nodes: (SyntaxNode | undefined)[], within = scope): void => {
    for (const each of nodes) if (each) collect(found, within, each);
  };
  const bind = (names: Name[], within = scope): void => {
    for (const name of names) {
      within.bound.add(name.id);
      found.set(name, { name, scope: within, binder: node });
    }
  };
  switch (node.kind) {
    case "name":
      if (!found.has(node)) found.set(node, { name: node, scope });
      return;
    case "attribute":
      return read([node.object]);
    case "call":
      return read([node.callee, ...node.args.map(({ value }) => value)]);
    case "import":
    case "from":
      if (node.names !== "*") bind(node.names.map(({ name, alias }) => alias ?? firstPart(name)));
      return;
    case "function": {
      const inner = newScope(node, scope);
      bind([node.name]);
      bind(
        node.parameters.map(({ name }) => name),
        inner,
      );
      read([...node.decorators, node.returns]);
      read(node.parameters.flatMap((each) => [each.annotation, each.default]));
      return read(node.body, inner);
    }
    case "class":
      bind([node.name]);
      read([...node.decorators, ...node.bases.map(({ value }) => value)]);
      return read(node.body, newScope(node, scope));
    case "comprehension": {
      const inner = newScope(node, scope);
      bind(
        node.clauses.flatMap(({ target }) => targetNames(target)),
        inner,
      );
      const [first, ...others] = node.clauses.map(({ value }) => value);
      read([first]);
      return read(
        [...others, ...node.clauses.map(({ target }) => target), node.key, node.element],
        inner,
      );
    }
    case "walrus": {
      let outer = scope;
      while (outer.node?.kind === "comprehension" && outer.parent) outer = outer.parent;
      bind(targetNames(node.target), outer);
      break;
    }
    case "global":
    case "nonlocal":
      for (const { id } of node.targets.flatMap(targetNames)) scope.declared.set(id, node.kind);
      break;
    default:
      bind(targetsOf(node).flatMap(targetNames));
  }
  read(childrenOf(node));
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
