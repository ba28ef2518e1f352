/** Entry modules in which Dagster cannot tell which definitions are meant. */
import { listNames } from "../../../common/model/config/describe.ts";
import { isLazy } from "../../analysis/dagster/definitions.ts";
import { entryModule } from "../../analysis/dagster/entry.ts";
import type { Value } from "../../analysis/evaluator/values.ts";
import { textOf, type Place } from "../../analysis/syntax/source.ts";
import type { Statement } from "../../analysis/syntax/tree.ts";
import type { LocationContext } from "../core/context.ts";
import { finding, type Finding } from "../core/finding.ts";

export function severalDefinitions(context: LocationContext): Finding[] {
  const { analysis, repository, isDeclared } = context;
  const { target, attribute } = analysis.location;
  if (attribute !== undefined || target.kind === "defs-module") return [];
  const { at } = repository.definitions;
  const module = analysis.evaluate(at, (run) => entryModule(run, target, at));
  const scope = module?.kind === "module" && module.file && analysis.module(module.file)?.scope;
  if (!scope || [...scope.variables.values()].some(isLazy)) return [];

  const names = [...scope.variables].flatMap(([name, value]) => (isDefinitions(value) ? name : []));
  const marked = names.includes("defs") ? "defs" : names.at(-1);
  const place = names.length > 1 && marked && bindingOf(marked, scope.module.parsed.body);
  // Where no project file names the module, it may be loaded with `-a`.
  if (!place || !isDeclared()) return [];
  const message = `Dagster loads a module only if it holds one \`Definitions\`, and this holds ${listNames(names, "and")}. Merge them without naming the parts here.`;
  return [finding("several-definitions", place, message)];
}

function isDefinitions(value: Value): boolean {
  return value.kind === "definitions" && !value.call.name.includes("repository");
}

/** The name in the last statement that assigns or imports it. */
function bindingOf(name: string, body: Statement[]): Place | undefined {
  const places = body.flatMap((statement) => {
    const pattern = statement.kind === "from" ? `\\b${name}\\b(?![^]*\\bimport\\b)` : `^${name}\\b`;
    const offset = textOf(statement).search(new RegExp(pattern));
    const start = statement.start + offset;
    return offset < 0 ? [] : { source: statement.source, start, end: start + name.length };
  });
  return places.at(-1);
}
