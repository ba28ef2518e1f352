/** Evaluates an expression wherever it stands, also in code that neither an import nor a trace runs. */
import type { Analysis } from "../../analysis/analysis.ts";
import type { Evaluator } from "../../analysis/evaluator/evaluator.ts";
import { evaluate } from "../../analysis/evaluator/expressions.ts";
import { Scope } from "../../analysis/evaluator/scope.ts";
import { executeBlock } from "../../analysis/evaluator/statements.ts";
import { unknownFrom, type Value } from "../../analysis/evaluator/values.ts";
import { occurrencesNamed, occurrencesOf, ownerOf } from "../../analysis/syntax/scopes.ts";
import type { Expression } from "../../analysis/syntax/tree.ts";
import { walk, type SyntaxNode } from "../../analysis/syntax/walk.ts";

export function valueAt(analysis: Analysis, expression: Expression): Value | undefined {
  return readAt(analysis, expression, (_, value) => value);
}

export function readAt<Result>(
  analysis: Analysis,
  expression: Expression,
  read: (run: Evaluator, value: Value) => Result,
): Result | undefined {
  const top = analysis.module(expression.source.file)?.scope;
  if (!top) return undefined;
  return analysis.evaluate(expression, (run) => {
    const scope = new Scope(top.module, run.epoch, top);
    bindVariables(run, scope, expression);
    return read(run, evaluate(run, scope, expression));
  });
}

/** A variable that the module did not set gets its value from the last import or assignment above. */
function bindVariables(run: Evaluator, scope: Scope, reader: SyntaxNode): void {
  const { parsed } = scope.module;
  walk([reader], (node) => {
    if (node.kind !== "name" || scope.variables.has(node.id)) return true;
    const written = occurrencesNamed(parsed, node.id).find(({ name }) => name === node);
    if (!written || written.binder) return true;
    const owner = ownerOf(written.scope, node.id);
    if (!owner.parent && scope.lookup(node.id)) return true;
    const binder = occurrencesOf(parsed, owner, node.id).findLast(
      (each) => each.binder && each.name.start < reader.start,
    )?.binder;
    if (binder) scope.variables.set(node.id, unknownFrom(undefined, node));
    if (binder?.kind === "assign" || binder?.kind === "import" || binder?.kind === "from") {
      bindVariables(run, scope, binder);
      executeBlock(run, scope, [binder]);
    }
    return true;
  });
}
