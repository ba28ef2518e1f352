/** Tells from source which of several code locations a command means. No code is run. */
import type { CodeLocation } from "../../common/model/code-location.ts";
import { parseAssetQuery, plainKeys } from "../../common/model/selection/parse.ts";
import type { AssetQuery } from "../../common/model/selection/query.ts";
import type { TriggerKind } from "../../common/model/trigger.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Analysis } from "../../language-server/analysis/analysis.ts";
import { selector } from "../../language-server/analysis/dagster/select.ts";
import { openWorkspace } from "../../language-server/open.ts";
import { canonicalFolder } from "../../language-server/spellings.ts";
import { labelsOf } from "./labels.ts";

export interface Subject {
  kind: "asset" | "job" | TriggerKind;
  /** For assets, a whole selection. */
  name: string;
}

/** Refuses unless exactly one location has the subject, or could have it in what cannot be read. */
export async function definerOf(all: CodeLocation[], subject: Subject): Promise<CodeLocation> {
  const { locations } = await openWorkspace({
    folders: [canonicalFolder(process.cwd())],
    locations: all,
  });
  return definerAmong(locations, subject);
}

export function definerAmong(locations: Analysis[], subject: Subject): CodeLocation {
  const { kind, name } = subject;
  const known = locations.filter((analysis) => defines(analysis, subject));
  // A name is settled by finding it. A pattern may also match what could not be read.
  const isSettled = known.length > 0 && (kind !== "asset" || clausesOf(name).every(isNamed));
  const possible = locations.filter(
    (analysis) => known.includes(analysis) || (!isSettled && analysis.graph.unknown.length > 0),
  );
  if (possible[0] && possible.length === 1) return possible[0].location;

  const what = kind === "asset" ? `assets that match "${name}"` : `a ${kind} "${name}"`;
  const labels = (some: Analysis[]): string[] => labelsOf(some.map(({ location }) => location));
  const choices = known.length > 0 ? [] : locations.flatMap((analysis) => namesIn(analysis, kind));
  const slip = { given: name, choices };
  if (possible.length === 0)
    throw refusal("defined-nowhere", { what, locations: labels(locations) }, slip);
  const verb = possible.length > known.length ? "may have" : "have";
  throw refusal("defined-in-several", { verb, what, locations: labels(possible) }, slip);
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
function isNamed(query: AssetQuery): boolean {
  if (query.is === "or") return isNamed(query.left) && isNamed(query.right);
  return query.is === "keys" || ("of" in query && isNamed(query.of));
}

export function clausesOf(query: string): AssetQuery[] {
  return query.split(",").map((clause) => parseAssetQuery(clause.trim(), plainKeys));
}
