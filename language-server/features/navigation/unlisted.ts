/** Assets that are written, but that no `Definitions` holds yet. */
import { uniqueBy } from "../../../common/collections.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import type { Repository } from "../../analysis/dagster/repository.ts";
import { resolveRepository } from "../../analysis/dagster/resolve.ts";
import type { Unit } from "../../analysis/evaluator/unit.ts";

/** What the top levels of these Python files do, and what their functions would. */
export function unitsIn(analysis: Analysis, files: string[]): Unit[] {
  return files.flatMap((file) => [
    ...[analysis.module(file)?.unit ?? []].flat(),
    ...analysis.functionsIn(file).map((fn) => analysis.trace(fn).unit),
  ]);
}

/** The location as it would be if it also held every asset and check of these files. */
export function withUnlisted(analysis: Analysis, files: string[]): Repository {
  const { repository } = analysis;
  const { definitions, assetDefinitions, assets } = repository;
  const made = unitsIn(analysis, files).flatMap((unit) => unit.definitions);
  const variables = files.flatMap((file) => [
    ...(analysis.module(file)?.scope.variables.values() ?? []),
  ]);
  // A copy with a prefix, and what a trace makes of a factory, have the call of the listed one.
  const listed = new Set(
    [...assetDefinitions, ...assets.map(({ spec }) => spec)].map(({ call }) => call.at),
  );
  const unlisted = [
    ...made.filter((each) => each.kind === "assets"),
    ...variables.filter((each) => each.kind === "spec"),
  ].filter(({ call }) => !listed.has(call.at));
  if (unlisted.length === 0) return repository;
  const members = [...definitions.members, ...uniqueBy(unlisted, ({ call }) => call)];
  return resolveRepository({ ...definitions, members }, []);
}
