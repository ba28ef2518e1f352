/** Sorts the assets of both sides by what the branch does to them. */
import { addTo, uniqueBy } from "../../common/collections.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Asset } from "../../common/model/graph.ts";
import { fewOf } from "../../common/model/few-of.ts";
import { mayDiffer, type Mark, type Reason } from "../../common/model/impact.ts";
import type { Differences } from "./reasons.ts";
import { partnerOf, type Blind, type Defined, type Side, type Site } from "./side.ts";

export type Marks = Map<AssetKey, Mark>;

export function markAssets(base: Side, head: Side, differences: Differences): Marks {
  const marks: Marks = new Map();
  const adjustments = new Map<AssetKey, Reason[]>();
  const [hiddenBefore, hiddenNow] = [base.gapBeyond(head), head.gapBeyond(base)];

  for (const [key, all] of head.assets) {
    const earlier = base.assets.get(key);
    if (!earlier) {
      marks.set(key, oneSided("added", all, head, hiddenBefore));
      continue;
    }
    const pairs = all.map((now): [Defined, Defined] => [partnerOf(now, earlier) ?? now, now]);
    const reasons = distinct(pairs.flatMap((pair) => differences.inData(...pair)));
    if (all.length !== earlier.length && all.some(({ asset }) => asset.execution !== "external")) {
      const text = `code locations that define it: were ${earlier.length}, now ${all.length}`;
      reasons.push({ kind: "definition", text });
    }
    const broken = reasons.filter(({ kind }) => kind === "broken");
    if (broken.length > 0) marks.set(key, { change: "unknown", reasons: broken });
    else if (reasons.length > 0) marks.set(key, { change: "changed", reasons });
    if (broken.length === 0)
      adjustments.set(key, distinct(pairs.flatMap((pair) => differences.inSettings(...pair))));
  }
  for (const [key, all] of base.assets)
    if (!head.assets.has(key)) marks.set(key, oneSided("removed", all, base, hiddenNow));

  spread(marks, head.parents, "downstream");
  markUnreadInputs(marks, base, head);
  spread(marks, head.parents, "unknown");

  for (const key of new Set([
    ...adjustments.keys(),
    ...head.checks.keys(),
    ...base.checks.keys(),
  ])) {
    const mark = marks.get(key);
    if (mark && !adjustments.has(key)) continue;
    const reasons = [...(adjustments.get(key) ?? []), ...differences.inChecks(key)];
    if (reasons.length === 0) continue;
    const change = mark?.change ?? "adjusted";
    marks.set(key, { change, reasons: [...(mark?.reasons ?? []), ...reasons] });
  }
  return marks;
}

function oneSided(
  change: "added" | "removed",
  [defined]: Defined[],
  side: Side,
  gap: Blind | undefined,
): Mark {
  const { file = "", start } = defined?.asset.span ?? {};
  const place = change === "added" ? side.placeOf(file, start?.line) : {};
  if (gap) {
    const doubt = change === "added" ? "may be new: at the base," : "may have been removed:";
    const text = `${doubt} ${side.pathOf(gap.file)} cannot be read in full, as ${gap.reason}`;
    return { change: "unknown", reasons: [{ kind: "unread", text, ...place }] };
  }
  const text = `${change === "added" ? "defined" : "was defined"} in ${side.pathOf(file)}`;
  return { change, reasons: [{ kind: "definition", text, ...place }] };
}

/** Gives `change` to all that has no mark, and lies below something that has. */
function spread(
  marks: Marks,
  parents: Map<AssetKey, AssetKey[]>,
  change: "downstream" | "unknown",
): void {
  const isSource = (mark: Mark): boolean => (mark.change === "unknown") === (change === "unknown");
  const reached = new Set([...marks].flatMap(([key, mark]) => (isSource(mark) ? key : [])));
  if (reached.size === 0) return;
  const children = new Map<AssetKey, AssetKey[]>();
  for (const [key, deps] of parents) for (const dep of deps) addTo(children, dep, key);
  for (const key of reached) for (const child of children.get(key) ?? []) reached.add(child);
  for (const key of reached) {
    if (marks.has(key)) continue;
    const above = parents.get(key)?.filter((dep) => dep !== key && reached.has(dep)) ?? [];
    const text = `depends on ${fewOf(above.sort())}`;
    marks.set(key, { change, reasons: [{ kind: "upstream", text }] });
  }
}

/** The locations in which what is not read may have changed: their code has, or one of their assets. */
export function stirredSites(base: Side, head: Side, marks: Marks): Set<Site> {
  const isEdited = ({ id, keys }: Site): boolean =>
    base.sites.find((site) => site.id === id)?.keys.unread.hash !== keys.unread.hash;
  const isMarked = ({ key }: Asset): boolean => mayDiffer(marks.get(key));
  return new Set(head.sites.filter((site) => isEdited(site) || site.graph.assets.some(isMarked)));
}

/** An asset may be made by code that was not read, or may lie below such code, or below any asset. */
function markUnreadInputs(marks: Marks, base: Side, head: Side): void {
  const stirred = stirredSites(base, head, marks);
  if (marks.size + stirred.size === 0) return;
  const mayDefineMore = [...stirred].some(({ analysis }) => analysis.repository.gaps.length > 0);
  const doubt = (key: AssetKey, text: string): void => {
    if (!marks.has(key)) marks.set(key, { change: "unknown", reasons: [{ kind: "unread", text }] });
  };
  for (const site of head.sites) {
    for (const { key, deps, execution } of site.analysis.graph.assets) {
      const defined = head.assets.get(key);
      if (!defined && execution !== "external" && stirred.has(site))
        doubt(key, "only a load of the code shows it");
      if (defined?.some(({ asset }) => asset.hasUnreadDeps))
        doubt(key, "not all of its dependencies can be read");
      // What dlt and Sling depend on is only the name of their source.
      const tool = site.analysis.repository.assetsByKey.get(key)?.[0]?.spec.integration;
      const mayBeMade = mayDefineMore && tool !== "dlt" && tool !== "sling";
      const strangers = mayBeMade ? deps.filter((dep) => !head.assets.has(dep)) : [];
      if (strangers.length > 0)
        doubt(key, `depends on ${fewOf(strangers)}, which code that cannot be read may define`);
    }
  }
}

function distinct(reasons: Reason[]): Reason[] {
  return reasons.length < 2 ? reasons : uniqueBy(reasons, ({ text }) => text);
}
