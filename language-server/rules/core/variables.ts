/** Where a variable is written in syntax, for the fixes and rules that values cannot serve. */
import type { FunctionValue, Parameter } from "../../analysis/evaluator/values.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import type { Name } from "../../analysis/syntax/tree.ts";
import { walk, type SyntaxNode } from "../../analysis/syntax/walk.ts";
import type { Fix } from "./finding.ts";

export function mentionsOf(variable: string, nodes: SyntaxNode[]): Name[] {
  const mentions: Name[] = [];
  walk(nodes, (node, parent) => {
    if (node.kind !== "name" || node.id !== variable) return true;
    const isAttribute = parent?.kind === "attribute" && parent.name === node;
    const isKeyword = parent?.kind === "call" && parent.args.some(({ name }) => name === node);
    if (!isAttribute && !isKeyword) mentions.push(node);
    return true;
  });
  return mentions;
}

/** Renames its uses in the body too. There is no fix if the new name is taken. */
export function renameParameter(
  fn: FunctionValue,
  parameter: Parameter,
  to: string | undefined,
): Fix | undefined {
  if (to === undefined || !/^[A-Za-z_]\w*$/.test(to)) return undefined;
  const { body } = fn.node;
  if (fn.parameters.some(({ name }) => name === to) || mentionsOf(to, body).length > 0)
    return undefined;
  const places = [parameter.at, ...mentionsOf(parameter.name, body)];
  return {
    title: `Rename the parameter to ${to}`,
    edits: places.map((at) => ({ span: spanOf(at), text: to })),
  };
}
