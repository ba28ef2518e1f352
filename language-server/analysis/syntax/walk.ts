/** Goes through syntax without evaluating it. */
import type { Expression, Name, Statement } from "./tree.ts";

export type SyntaxNode = Expression | Statement;

/** The nodes directly inside one, names of attributes, keywords and parameters included. */
export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  const collect = (part: unknown): void => {
    if (typeof part !== "object" || part === null) return;
    if ("kind" in part) children.push(part as SyntaxNode);
    else Object.values(part).forEach(collect);
  };
  for (const [field, part] of Object.entries(node)) if (field !== "source") collect(part);
  return children;
}

/** Visits each node, outside in. Returning false skips what is inside a node. */
export function walk(
  nodes: SyntaxNode[],
  visit: (node: SyntaxNode, parent?: SyntaxNode) => boolean,
  parent?: SyntaxNode,
): void {
  for (const node of nodes) if (visit(node, parent)) walk(childrenOf(node), visit, node);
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
