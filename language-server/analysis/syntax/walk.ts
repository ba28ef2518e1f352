/** Goes through syntax without evaluating it. */
import { encloses, Source, type Place } from "./source.ts";
import type { CallNode, Expression, Name, Statement } from "./tree.ts";

export type SyntaxNode = Expression | Statement;

/** The nodes directly inside one, names of attributes, keywords and parameters included. */
export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  collectFields(node, children);
  return children;
}

function collectFields(holder: object, into: SyntaxNode[]): void {
  for (const part of Array.isArray(holder) ? holder : Object.values(holder)) {
    if (typeof part !== "object" || part === null || part instanceof Source) continue;
    if ("kind" in part) into.push(part as SyntaxNode);
    else collectFields(part as object, into);
  }
}

/** Visits each node, outside in. Returning false skips what is inside a node. */
export function walk(
  nodes: SyntaxNode[],
  visit: (node: SyntaxNode, parent?: SyntaxNode) => boolean,
  parent?: SyntaxNode,
): void {
  for (const node of nodes) if (visit(node, parent)) walk(childrenOf(node), visit, node);
}

/** The nodes that enclose a place, outermost first. */
export function pathTo(nodes: SyntaxNode[], at: Place): SyntaxNode[] {
  const node = nodes.find((each) => encloses(each, at));
  return node ? [node, ...pathTo(childrenOf(node), at)] : [];
}

/** The variables that statements bind in their own scope. */
export function boundNames(statements: Statement[]): Name[] {
  const names: Name[] = [];
  walk(statements, (node) => {
    if (node.kind === "function" || node.kind === "class") {
      names.push(node.name);
      return false;
    }
    if (node.kind === "assign") names.push(...node.targets.flatMap(targetNames));
    if (node.kind === "augment" || node.kind === "for" || node.kind === "walrus") {
      names.push(...targetNames(node.target));
    }
    if (node.kind === "with")
      names.push(...node.items.flatMap(({ target }) => targetNames(target)));
    return true;
  });
  return names;
}

export function targetNames(target: Expression | undefined): Name[] {
  if (target?.kind === "name") return [target];
  if (target?.kind === "starred") return targetNames(target.value);
  return target?.kind === "list" || target?.kind === "tuple"
    ? target.items.flatMap(targetNames)
    : [];
}

/** `asset` in `asset(...)` and in `dg.asset(...)`. */
export function calledName({ callee }: CallNode): Name | undefined {
  return callee.kind === "attribute" ? callee.name : callee.kind === "name" ? callee : undefined;
}
