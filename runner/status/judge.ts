/** Applies the rule to a store's assets, upstream first. An asset is judged anew only if it must be. */
import { cachedBy } from "../../common/collections.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { PartitionSummary, Stretch } from "../../common/model/asset-status.ts";
import type { Cause, Outdated, Verdicts } from "../../common/model/outdated.ts";
import { foldStates, unpartitioned, type Subject } from "../../common/model/partitions.ts";
import { upstreamFirst } from "../../common/model/upstream-first.ts";
import type { Link } from "../python/contract/partitions.ts";
import type { Basis } from "../store/basis-table.ts";
import { lastBuilt, type Builds } from "../store/build-table.ts";
import type { History } from "../store/history.ts";
import type { KeySet } from "../store/partitions/key-set.ts";
import type { Definition } from "../store/snapshot-table.ts";
import { inputDrift, judgeBuilds, type Input } from "./rule.ts";

/** How an asset's code or config differs now from what it was built from. */
export type Drift = (definition: Definition, basis: Basis) => Cause | undefined;

interface Judgement {
  builds: Builds;
  verdicts: Verdicts;
  /** All that the verdicts follow from. */
  grounds: unknown[];
}

const noVerdicts: Verdicts = [];
const judgementsOf = cachedBy<History, [], Map<AssetKey, Judgement>>(() => new Map());
const basesIn = cachedBy(({ basis }: Builds) => [...new Set(basis)].filter(Boolean));
const lastIn = cachedBy(({ at }: Builds) => lastBuilt(at));

/** It answers for the store as it is when an asset is first asked about, so do not keep one. */
export class Judge {
  private readonly history: History;
  private readonly drift: Drift;
  private readonly definitions: ReadonlyMap<AssetKey, Definition>;
  private readonly judged = new Map<AssetKey, Judgement>();

  constructor(history: History, definitions: ReadonlyMap<AssetKey, Definition>, drift: Drift) {
    this.history = history;
    this.drift = drift;
    this.definitions = definitions;
  }

  /** Undefined if it is fresh or was never built. With no partition, it is the one built last. */
  outdated(asset: AssetKey, partition?: string): Outdated | undefined {
    const { builds, verdicts } = this.judgement(asset);
    return verdicts[
      partition === undefined ? lastIn(builds) : (builds.keys.indexOf(partition) ?? -1)
    ];
  }

  /** Undefined if the asset has no partitions, or its keys are not known yet. */
  summary(asset: AssetKey): PartitionSummary | undefined {
    const { catalogue, partitions } = this.history;
    return catalogue.asset(asset) && partitions.summary(asset, this.judgement(asset).verdicts);
  }

  /** The state of each cell of a row. */
  stretches(subject: Subject, keys: KeySet): Stretch[] {
    const asset = "asset" in subject && subject.check === undefined ? subject.asset : undefined;
    const summary = asset && this.summary(asset);
    if (summary && summary.total === keys.keys.length) return summary.stretches;
    const states = this.history.partitions.plain(subject, keys);
    const isBuiltWhole = keys.keys[0] === unpartitioned && states[0] === "materialized";
    return foldStates(asset && isBuiltWhole && this.outdated(asset) ? ["outdated"] : states);
  }

  private judgement(asset: AssetKey): Judgement {
    const known = this.judged.get(asset);
    if (known) return known;
    const unjudged = (key: AssetKey): AssetKey[] =>
      this.definitions.get(key)?.asset.deps.filter((parent) => !this.judged.has(parent)) ?? [];
    const wanted = new Set([asset]);
    for (const key of wanted) for (const parent of unjudged(key)) wanted.add(parent);
    for (const key of upstreamFirst([...wanted], unjudged)) this.judged.set(key, this.judge(key));
    return this.judgement(asset);
  }

  private judge(key: AssetKey): Judgement {
    const { bases, catalogue } = this.history;
    const [builds, definition] = [this.buildsOf(key), this.definitions.get(key)];
    if (!definition || lastIn(builds) < 0) return { builds, verdicts: noVerdicts, grounds: [] };

    const { deps } = definition.asset;
    const drift = new Map<number, Cause>();
    for (const id of basesIn(builds)) {
      const basis = bases.find(id);
      const cause = basis && (this.drift(definition, basis) ?? inputDrift(basis.inputs, deps));
      if (cause) drift.set(id, cause);
    }
    // In a cycle between locations, one parent has no verdicts yet.
    const parents = deps.map((asset) => ({
      asset,
      builds: this.buildsOf(asset),
      verdicts: asset === key ? undefined : (this.judged.get(asset)?.verdicts ?? noVerdicts),
    }));
    const grounds = [
      builds,
      catalogue.version,
      JSON.stringify([...drift]),
      ...parents.flatMap((parent) => [parent.builds, parent.verdicts]),
    ];
    const last = judgementsOf(this.history).get(key);
    if (last && isSame(last.grounds, grounds)) return last;

    const links = new Map(catalogue.asset(key)?.links.map(({ parent, link }) => [parent, link]));
    const inputs = parents.map((parent) => {
      return {
        ...parent,
        reads: this.readsOf(key, builds, parent.builds, links.get(parent.asset)),
      };
    });
    const found = judgeBuilds({ builds, inputs, drift, basisOf: (id) => bases.find(id) });
    const judgement = { builds, verdicts: found.length > 0 ? found : noVerdicts, grounds };
    judgementsOf(this.history).set(key, judgement);
    return judgement;
  }

  private buildsOf(key: AssetKey): Builds {
    const asset = this.history.catalogue.asset(key);
    return this.history.builds.of(key, asset?.location.keys(asset.set));
  }

  private readsOf(key: AssetKey, ours: Builds, theirs: Builds, link?: Link): Input["reads"] {
    const isWhole = [ours, theirs].some(({ keys }) => keys.keys[0] === unpartitioned);
    if (isWhole || link?.kind === "all") return "all";
    if (link?.kind === "same" && ours.keys === theirs.keys) return "same";
    const mapped =
      link?.kind === "mapped" && this.history.catalogue.asset(key)?.location.reads(link.id);
    return (index) => {
      const own = ours.keys.keys[index] ?? "";
      const read = mapped ? (mapped.get(own) ?? []) : [own];
      return read.map((partition) => theirs.keys.indexOf(partition) ?? -1);
    };
  }
}

/** For a question that is only about which data there is. It finds nothing outdated. */
export function blindJudge(history: History): Judge {
  return new Judge(history, new Map(), () => undefined);
}

function isSame(these: unknown[], those: unknown[]): boolean {
  return these.length === those.length && these.every((item, index) => item === those[index]);
}
