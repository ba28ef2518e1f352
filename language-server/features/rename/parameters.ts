/** Finds the keywords that fill parameters in direct calls of an asset, such as tests make. */
import type { Value } from "../../analysis/evaluator/values.ts";
import type { Name } from "../../analysis/syntax/tree.ts";
import { walk, type SyntaxNode } from "../../analysis/syntax/walk.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { valueAt } from "../navigation/local-values.ts";
import { filesWhere, type Variable } from "../navigation/variables.ts";

/** A keyword is unsure if what is called could not be read, as when a fixture gives it. */
export function keywordsFor(
  workspace: Workspace,
  variables: Variable[],
): { sure: Name[]; unsure: Name[] } {
  const found = { sure: [] as Name[], unsure: [] as Name[] };
  const parameters = variables.filter(({ owner, occurrences }) =>
    occurrences.some(({ binder }) => binder && binder === owner.node),
  );
  const functions = new Set(parameters.map(({ owner }) => owner.node));
  // They all have the asset's name.
  const id = parameters[0]?.id;
  if (id === undefined) return found;
  for (const { analysis, file } of filesWhere(workspace, (text) => text.includes(id))) {
    walk(file.body, (node) => {
      if (node.kind !== "call") return true;
      const keyword = node.args.find(({ name }) => name?.id === id)?.name;
      const callee = keyword && valueAt(analysis, node.callee);
      if (!keyword || !callee) return true;
      if (functions.has(functionOf(callee))) found.sure.push(keyword);
      else if (callee.kind === "unknown" || callee.kind === "member") found.unsure.push(keyword);
      return true;
    });
  }
  return found;
}

function functionOf(value: Value): SyntaxNode | undefined {
  const fn = "fn" in value ? value.fn : value;
  return fn?.kind === "function" ? fn.node : undefined;
}
