/** Chooses the code that is checked besides what the code locations load: scripts, tests, bodies. */
import { cachedBy } from "../../common/collections.ts";
import type { Analysis } from "../analysis/analysis.ts";
import type { LoadedModule, Unit } from "../analysis/evaluator/unit.ts";
import type { FunctionValue } from "../analysis/evaluator/values.ts";
import { textOf, type Source } from "../analysis/syntax/source.ts";
import type { FunctionNode, Name } from "../analysis/syntax/tree.ts";
import type { Workspace } from "../analysis/workspace.ts";
import { composedFunctions } from "./core/bodies.ts";

// Most of a repository has nothing to do with Dagster, and these spare it from being evaluated.
const mentionsDagster = cachedBy(({ text }: Source): boolean =>
  /\bdagster\b|execute_in_process/.test(text),
);
const makesOrRuns =
  /(?<!dg\.|dagster\.)\b[A-Z]\w*\(|Definition|materialize|execute_in_process|execute_pipeline|configure/;

/** Evaluating a location is one piece of work, which is short once its files have been parsed. */
export function* parseAhead(workspace: Workspace): Generator<void> {
  for (const file of workspace.files()) {
    if (!file.endsWith(".py") || workspace.texts.wasParsed(file)) continue;
    const source = workspace.source(file);
    if (source && mentionsDagster(source)) workspace.parsed(file);
    yield;
  }
}

/** Evaluates the files that use Dagster and that no code location imports. */
export function* loadLooseFiles(workspace: Workspace): Generator<void> {
  const loaded = workspace.locations.map((analysis) => analysis.modules());
  for (const file of workspace.files()) {
    if (!file.endsWith(".py") || loaded.some((modules) => modules.has(file))) continue;
    const source = workspace.source(file);
    if (source && mentionsDagster(source)) workspace.analysisOf(file)?.module(file);
    yield;
  }
}

/** A module's top level, and each of its functions as if something had called it. */
export function unitsOf(analysis: Analysis, file: string, module: LoadedModule): Unit[] {
  return [
    module.unit,
    ...checkedFunctions(module, analysis, file).map((fn) => analysis.trace(fn).unit),
  ];
}

const checkedFunctions = cachedBy(
  (module: LoadedModule, analysis: Analysis, file: string): FunctionValue[] => {
    const graphs = new Set(composedFunctions(module.unit));
    return [...analysis.functionsIn(file), ...mainBlocks(module)].filter(
      (fn) =>
        !graphs.has(fn) && fn.node.body.some((statement) => makesOrRuns.test(textOf(statement))),
    );
  },
);

/** What is under `if __name__ == "__main__":` does not run on import, so it is traced as a function. */
function mainBlocks({ scope }: LoadedModule): FunctionValue[] {
  return scope.module.parsed.body.flatMap((block): FunctionValue[] => {
    if (block.kind !== "if" || !/^__name__\s*==\s*.__main__.$/.test(textOf(block.test))) return [];
    const { source, start, end, body } = block;
    const name: Name = { kind: "name", id: "__main__", source, start, end: start };
    const node: FunctionNode = {
      kind: "function",
      source,
      start,
      end,
      name,
      body,
      decorators: [],
      parameters: [],
      isGenerator: false,
    };
    return [
      {
        kind: "function",
        name: name.id,
        at: name,
        node,
        closure: scope,
        parameters: [],
        decorators: [],
        obscured: false,
        binding: "static",
      },
    ];
  });
}
