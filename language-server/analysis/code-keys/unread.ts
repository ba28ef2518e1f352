/** The key of assets that the source does not show: all code that may define one, with all that it reaches. */
import { isInside, parentPath } from "../../../common/project/paths.ts";
import type { Component } from "../dagster/model.ts";
import type { Repository } from "../dagster/repository.ts";
import { projectFile } from "../dbt/packages.ts";
import { isOpaque } from "../evaluator/values.ts";
import type { AssetReach } from "./assets.ts";
import { Reach } from "./digest.ts";
import { isDagster } from "./modules.ts";
import { isPauseDue } from "./pauses.ts";
import type { PythonReach } from "./python-reach.ts";

export function* unreadReach(
  python: PythonReach,
  roots: AssetReach,
  repository: Repository,
  components: Component[],
): Generator<void, Reach> {
  const defining = yield* statements(python, repository);
  return new Reach(() => ({
    next: [
      ...defining,
      ...components.filter(mayHideAssets).map(roots.component),
      ...dbtModels(python, roots, repository),
      python.settings,
    ],
  }));
}

function* statements(
  python: PythonReach,
  { assetDefinitions }: Repository,
): Generator<void, Reach[]> {
  const { modules } = python;
  const read = new Set<unknown>();
  for (const { fn, gap } of assetDefinitions) if (fn && !gap) read.add(fn.node);
  for (const { fn, gap } of assetDefinitions) if (gap) read.delete(fn?.node);
  const [defining, handedOn]: [Reach[], Reach[]] = [[], []];
  for (const piece of modules.turns.keys()) {
    if (read.has(piece.node) || !piece.calls.some(({ timing }) => timing.when === "import"))
      continue;
    defining.push(python.piece(piece));
    // A library may make new assets out of those that it is given.
    for (const {
      use: { isRun },
      meaning,
    } of modules.meaningsIn(piece))
      if (typeof isRun === "object" && !isDagster(modules.meaningOf(piece, isRun.callee)))
        python.meant(meaning, false, handedOn);
    if (isPauseDue()) yield;
  }
  return [...defining, ...handedOn, ...[...modules.imported].map(python.flaw)];
}

function mayHideAssets({ members }: Component): boolean {
  return (
    members.length === 0 ||
    members.some((each) => isOpaque(each) || (each.kind === "assets" && each.gap))
  );
}

/** Those of projects whose selection is unknown, and every file of a project that was not read at all. */
function dbtModels(
  python: PythonReach,
  roots: AssetReach,
  { assetDefinitions, gaps }: Repository,
): Reach[] {
  const { files, other } = python;
  const unsure = new Set(assetDefinitions.flatMap(({ dbt, gap }) => (dbt && gap ? dbt.graph : [])));
  const read = new Set(
    assetDefinitions.flatMap(
      ({ dbt }) => dbt?.graph.project?.packages.map(({ folder }) => folder) ?? [],
    ),
  );
  const folders = (gaps.length > 0 ? files.named(projectFile) : [])
    .map((file) => parentPath(files.absolute(file)))
    .filter((folder) => !read.has(folder));
  const sources = (folders.length > 0 ? files.all() : [])
    .filter(
      (file) => /\.(sql|ya?ml|csv)$/.test(file) && !/(^|\/)(target\/|profiles\.yml)/.test(file),
    )
    .map((file) => files.absolute(file))
    .filter((path) => folders.some((folder) => isInside(folder, path)));
  return [
    ...[...unsure].flatMap((graph) => roots.dbt(graph).all()),
    ...sources.map((path) => other.whole(path)),
  ];
}
