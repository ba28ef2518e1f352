/** Tells from source which of several code locations a command means. No code is run. */
import { keyParts, type AssetKey } from "../common/model/asset-key.ts";
import type { CodeLocation } from "../common/model/code-location.ts";
import { nearest } from "../common/model/nearest.ts";
import type { TriggerKind } from "../common/model/trigger.ts";
import { describeProblem } from "../common/protocol/problem.ts";
import type { Analysis } from "../language-server/analysis/analysis.ts";
import { newKey } from "../language-server/analysis/dagster/keys.ts";
import type { Query } from "../language-server/analysis/dagster/model.ts";
import { selector } from "../language-server/analysis/dagster/select.ts";
import { parseSelection } from "../language-server/analysis/dagster/selection-syntax.ts";
import { str } from "../language-server/analysis/evaluator/values.ts";
import { Source } from "../language-server/analysis/syntax/source.ts";
import { openWorkspace } from "../language-server/open.ts";
import { Refusal } from "./exit.ts";
import { listLabels } from "./location-labels.ts";

export interface Subject {
  kind: "asset" | "job" | TriggerKind;
  /** For assets, a whole selection. */
  name: string;
}

/** Refuses unless exactly one location has the subject, or could have it in what cannot be read. */
export async function definerOf(all: CodeLocation[], subject: Subject): Promise<CodeLocation> {
  const { kind, name } = subject;
  const { locations } = await openWorkspace({ folders: [process.cwd()], locations: all });
  const known = locations.filter((analysis) => defines(analysis, subject));
  // A name is settled by finding it. A pattern may also match what could not be read.
  const isSettled = known.length > 0 && (kind !== "asset" || clausesOf(name).every(isNamed));
  const possible = locations.filter(
    (analysis) => known.includes(analysis) || (!isSettled && analysis.graph.unknown.length > 0),
  );
  if (possible[0] && possible.length === 1) return possible[0].location;

  const what = kind === "asset" ? `assets that match "${name}"` : `a ${kind} "${name}"`;
  const listed = (some: Analysis[]): string => listLabels(some.map(({ location }) => location));
  const message =
    possible.length > 0
      ? `Several code locations ${possible.length > known.length ? "may have" : "have"} ${what}. Choose with --location: ${listed(possible)}.`
      : `None of the code locations has ${what}. There are: ${listed(locations)}.`;
  const names = known.length > 0 ? [] : locations.flatMap((analysis) => namesIn(analysis, kind));
  throw new Refusal(describeProblem({ kind: "refused", message, nearest: nearest(name, names) }));
}

function defines(analysis: Analysis, { kind, name }: Subject): boolean {
  const names = new Set(namesIn(analysis, kind));
  if (kind !== "asset") return names.has(name);
  const select = selector(analysis.repository);
  // A clause that only Dagster can read may match any asset.
  return clausesOf(name).some((clause) =>
    [...(select(clause) ?? names)].some((key) => names.has(key)),
  );
}

function namesIn({ graph }: Analysis, kind: Subject["kind"]): string[] {
  return kind === "asset"
    ? graph.assets.filter(({ execution }) => execution !== "external").map(({ key }) => key)
    : graph[`${kind}s`].map(({ name }) => name);
}

/** Whether it starts from keys, with or without their neighbours. */
function isNamed(query: Query): boolean {
  if (query.is === "or") return isNamed(query.left) && isNamed(query.right);
  return query.is === "keys" || ("of" in query && isNamed(query.of));
}

function clausesOf(query: string): Query[] {
  return query.split(",").map((clause) => {
    const at = { source: new Source("", clause), start: 0, end: clause.length };
    return parseSelection(str(clause.trim(), at), (key) => newKey(keyParts(key as AssetKey), at));
  });
}
