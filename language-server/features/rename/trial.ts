/** Makes a rename in a copy of the workspace, to see that it changes the key and nothing else. */
import { groupBy } from "../../../common/collections.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import { groupOf } from "../../analysis/dagster/assets.ts";
import type { Repository } from "../../analysis/dagster/repository.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { applyEdits } from "../../migration/draft.ts";
import { lastPart } from "../core/asset-names.ts";
import { withUnlisted } from "../navigation/unlisted.ts";
import type { AssetUses } from "./uses.ts";

/** Says what else would be different, if anything would. */
export function sideEffectOf(
  workspace: Workspace,
  { key, reach, places }: AssetUses,
  newKey: AssetKey,
): string | undefined {
  const edited = groupBy(places, ({ source }) => source.file);
  const copy = workspace.copy();
  for (const [file, own] of edited) {
    const edits = own
      .map(({ start, end }) => ({ start, end, text: lastPart(newKey) }))
      .sort((a, b) => a.start - b.start);
    copy.setText(file, applyEdits(workspace.text(file) ?? "", edits));
  }
  const readsAnEdit = (analysis: Analysis): boolean =>
    [...edited.keys()].some((file) => analysis.imports(file) || analysis.reads(file));

  for (const [index, analysis] of workspace.locations.entries()) {
    const reached = reach.find((each) => each.analysis === analysis);
    const twin = copy.locations[index];
    const files = reached?.files ?? [];
    if (!twin || !(readsAnEdit(analysis) || files.some((file) => edited.has(file)))) continue;
    const renamed = (each: AssetKey): AssetKey => (reached && each === key ? newKey : each);
    const expected = factsOf(reached?.repository ?? analysis.repository, renamed);
    const found = factsOf(withUnlisted(twin, files), (each) => each);
    const changed = firstMissing(expected, found) ?? firstMissing(found, expected);
    if (changed) return changed;
  }
  return undefined;
}

/** Each fact about the graph, with the thing that it is about. */
type Facts = Map<string, string>;

function firstMissing(facts: Facts, among: Facts): string | undefined {
  return [...facts].find(([fact]) => !among.has(fact))?.[1];
}

function factsOf(repository: Repository, renamed: (key: AssetKey) => AssetKey): Facts {
  const facts: Facts = new Map();
  const add = (subject: string, ...details: unknown[]): void => {
    facts.set(JSON.stringify([subject, details]), subject);
  };
  for (const { key, spec, upstream } of repository.assets) {
    const subject = `the asset ${renamed(key)}`;
    add(subject);
    add(`the group of ${subject}`, groupOf(spec));
    add(`what ${subject} depends on`, upstream.map((each) => renamed(each.key)).sort());
  }
  for (const { check } of repository.checks)
    add(`the check ${check.name}`, renamed(check.asset.key));
  for (const { definition, assets } of repository.jobs)
    add(`the job ${definition.name ?? "of a schedule or sensor"}`, assets?.map(renamed).sort());
  for (const { kind, name = "" } of repository.instigators) add(`the ${kind} ${name}`);
  for (const { key } of repository.resources.values()) add(`the resource ${key}`);
  return facts;
}
