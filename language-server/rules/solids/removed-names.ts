/** Names of Dagster 0.11 and 0.12 that the project's own, later Dagster does not have. */
import { cachedBy } from "../../../common/collections.ts";
import type { LoadedModule } from "../../analysis/evaluator/unit.ts";
import { installedDagster } from "../../analysis/installed.ts";
import { spanOf, textOf, type Place } from "../../analysis/syntax/source.ts";
import type { Expression } from "../../analysis/syntax/tree.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { isMigratable, migrate } from "../../migration/migrate.ts";
import { removed } from "../../migration/names.ts";
import { finding, type Edit, type Finding, type Fix } from "../core/finding.ts";

export function removedNames(workspace: Workspace): Finding[] {
  const fix = migration(workspace);
  return workspace.locations.flatMap((analysis) => {
    const uses = [...analysis.modules().values()].flatMap((module) => usesIn(module));
    const dagster = uses.length > 0 ? installedDagster(workspace, analysis) : undefined;
    if (!dagster || dagster.version.startsWith("0.")) return [];
    // The names went one by one, over many releases.
    return uses.flatMap((at) => {
      const name = textOf(at);
      const message = `Dagster ${dagster.version} no longer has \`${name}\`. ${removed.get(name) ?? ""}`;
      return dagster.exports(name) ? [] : finding("removed-name", at, message, fix);
    });
  });
}

/** An import under `try` or `if` may be there to support both, so only plain ones count. */
const usesIn = cachedBy(({ scope, unit }: LoadedModule): Place[] => {
  const imported = scope.module.parsed.body.flatMap((statement) =>
    statement.kind === "from" &&
    statement.level === 0 &&
    statement.names !== "*" &&
    /^dagster($|\.core|\.experimental)/.test(statement.module)
      ? statement.names.map(({ name }) => name)
      : [],
  );
  const called = unit.calls
    .filter(
      ({ name, guarded, conditional }) => name.startsWith("dagster.") && !guarded && !conditional,
    )
    .flatMap(({ at }) => attributeCalled(at as Expression) ?? []);
  return [...imported, ...called].filter((at) => removed.has(textOf(at)));
});

/** `solid` in `dg.solid(...)`, or in a bare `@dg.solid`. */
function attributeCalled(node: Expression): Place | undefined {
  const callee = node.kind === "call" ? node.callee : node;
  return callee.kind === "attribute" ? callee.name : undefined;
}

/** Rewriting a project takes a while, so it waits until the editor asks for the fix. */
function migration(workspace: Workspace): Fix {
  let edits: Edit[] | undefined;
  return {
    title: "Migrate the project from solids to ops",
    get edits() {
      return (edits ??= migrationEdits(workspace));
    },
  };
}

function migrationEdits(workspace: Workspace): Edit[] {
  const sources = workspace
    .files()
    .filter(isMigratable)
    .flatMap((file) => workspace.source(file) ?? []);
  const { edits } = migrate(
    workspace.parse,
    new Map(sources.map(({ file, text }) => [file, text])),
  );
  return sources.flatMap((source) =>
    (edits.get(source.file) ?? []).map(({ start, end, text }) => ({
      span: spanOf({ source, start, end }),
      text,
    })),
  );
}
