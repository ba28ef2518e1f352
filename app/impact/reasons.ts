/** How an asset that is on both sides differs. Its code keys alone say whether its code does. */
import { resolve } from "node:path";
import { groupBy, remembered } from "../../common/collections.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import {
  checkId,
  codeChanges,
  codeKeyOf,
  describeCodeChange,
  type CodeKey,
} from "../../common/model/code-key.ts";
import { counted } from "../../common/model/counted.ts";
import type { Asset } from "../../common/model/graph.ts";
import { fewOf } from "../../common/model/few-of.ts";
import type { Reason } from "../../common/model/impact.ts";
import { keyShift } from "./partitions.ts";
import { partnerOf, type Defined, type Side, type Site } from "./side.ts";
import { editsOfWrittenFiles } from "./written-files.ts";

// A rewritten module would otherwise be listed part by part, for each asset that reaches it.
const maxCodeReasons = 8;

const settings = Object.entries<(asset: Asset) => string>({
  group: ({ group }) => group,
  owners: ({ owners }) => owners.toSorted().join(", "),
  kinds: ({ kinds }) => kinds.toSorted().join(", "),
  tags: ({ tags }) =>
    Object.entries(tags)
      .map((pair) => pair.join("="))
      .sort()
      .join(", "),
  automation: ({ automation }) => automation ?? "",
  queue: ({ queue }) => queue ?? "",
});

export class Differences {
  readonly #base: Side;
  readonly #head: Side;
  /** The assets of one function, or of one factory, have the same pair of keys. */
  readonly #known = new Map<string, Reason[]>();

  readonly #inWrittenFiles = remembered((site: Site) =>
    editsOfWrittenFiles(this.#base, this.#head, site),
  );

  constructor(base: Side, head: Side) {
    this.#base = base;
    this.#head = head;
  }

  /** Those that may give other data. If one is `broken`, the rest prove nothing. */
  inData(before: Defined, now: Defined): Reason[] {
    const [old, current] = [before.asset, now.asset];
    const sides = [
      { side: this.#head, file: current.span?.file, words: "has" },
      { side: this.#base, file: old.span?.file, words: "had" },
    ];
    for (const { side, file = "", words } of sides) {
      const text = side.isBroken(file) && `${side.pathOf(file)} ${words} a syntax error`;
      if (text) return [{ kind: "broken", text, ...side.placeOf(file) }];
    }
    const keyOf = ({ site }: Defined): CodeKey => codeKeyOf(site.keys, current.key);
    const reasons = [
      ...this.inCode([before.site, keyOf(before)], [now.site, keyOf(now)]),
      ...(this.#inWrittenFiles(now.site).get(keyOf(now)) ?? []),
      ...inDependencies(old, current),
      ...inPartitions(before, now),
    ];
    if (old.execution !== current.execution)
      reasons.push({ kind: "definition", text: `was ${old.execution}, is ${current.execution}` });
    return reasons;
  }

  inCode([oldSite, old]: [Site, CodeKey], [site, current]: [Site, CodeKey]): Reason[] {
    if (old.hash === current.hash) return [];
    const id = JSON.stringify([oldSite.id, old.hash, site.id, current.hash]);
    const known = this.#known.get(id);
    if (known) return known;
    const all = codeChanges(old, current);
    const mended = all.find(({ change, part }) => part.kind === "broken" && change === "removed");
    // An import comes and goes with the edit that uses it.
    const telling = all.filter(({ change, part }) => change === "edited" || part.kind !== "import");
    const changes = mended ? [mended] : telling.length > 0 ? telling : all;
    const reasons = changes.slice(0, maxCodeReasons).map(({ change, part }): Reason => {
      const isGone = change === "removed";
      const path = resolve((isGone ? oldSite : site).analysis.location.root, part.file);
      const file = this.#head.pathOf(path);
      const text = mended
        ? `${file} had a syntax error`
        : describeCodeChange({ change, part: { ...part, file } });
      return { kind: part.kind, text, ...(isGone ? {} : this.#head.placeOf(path, part.line)) };
    });
    const more = changes.length - maxCodeReasons;
    if (more > 0)
      reasons.push({ kind: "module", text: `${counted(more, "more change")} to its code` });
    this.#known.set(id, reasons);
    return reasons;
  }

  inSettings({ asset: old }: Defined, { asset: current }: Defined): Reason[] {
    return settings.flatMap(([name, read]): Reason[] => {
      const [was, is] = [read(old) || "none", read(current) || "none"];
      return was === is ? [] : [{ kind: "setting", text: `${name}: was ${was}, now ${is}` }];
    });
  }

  inChecks(asset: AssetKey): Reason[] {
    const [before, now] = [this.#base.checks.get(asset) ?? [], this.#head.checks.get(asset) ?? []];
    if (before.length + now.length === 0) return [];
    const earlier = groupBy(before, ({ check }) => check.name);
    const namesOf = (checks: typeof now): string[] => [
      ...new Set(checks.map(({ check }) => check.name)),
    ];
    const stateOf = ({ check, site }: (typeof now)[number]): string =>
      `${check.blocking} ${site.keys.checks.get(checkId(asset, check.name))?.hash}`;
    const edited = now.filter(
      (each) => stateOf(partnerOf(each, earlier.get(each.check.name)) ?? each) !== stateOf(each),
    );
    const lists = {
      added: without(namesOf(now), namesOf(before)),
      removed: without(namesOf(before), namesOf(now)),
      changed: namesOf(edited),
    };
    return Object.entries(lists).flatMap(([change, names]): Reason[] =>
      names.length > 0 ? [{ kind: "check", text: `checks ${change}: ${fewOf(names)}` }] : [],
    );
  }
}

export function without<Item>(items: readonly Item[], others: readonly Item[]): Item[] {
  const excluded = new Set(others);
  return items.filter((item) => !excluded.has(item));
}

function inDependencies(old: Asset, current: Asset): Reason[] {
  const gained = without(current.deps, old.deps);
  // One that is not read may still be there.
  const lost = current.hasUnreadDeps ? [] : without(old.deps, current.deps);
  return [
    gained.length > 0 && `now depends on ${fewOf(gained)}`,
    lost.length > 0 && `no longer depends on ${fewOf(lost)}`,
  ].flatMap((text) => (text ? { kind: "dependencies", text } : []));
}

function inPartitions(before: Defined, now: Defined): Reason[] {
  const { loses, gains } = keyShift(before, now);
  const [was, is] = [before, now].map(({ asset }) => asset.partitions?.summary ?? "none");
  if (was !== is) return [{ kind: "partitions", text: `partitions: were ${was}, now ${is}` }];
  return loses || gains ? [{ kind: "partitions", text: "its partition keys have changed" }] : [];
}
