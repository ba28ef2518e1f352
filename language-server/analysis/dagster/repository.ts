/** What one code location holds once its definitions are put together. */
import { cachedBy, groupBy } from "../../../common/collections.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { FunctionValue, Unknown, Value } from "../evaluator/values.ts";
import type {
  AssetJob,
  Assets,
  CheckSpec,
  Component,
  Definitions,
  Dependency,
  Instigator,
  Key,
  OpJob,
  Partitions,
  ProvidedResource,
  Spec,
} from "./model.ts";

export interface Repository {
  definitions: Definitions;
  /** Both members of a duplicate key are here. */
  assets: ResolvedAsset[];
  assetsByKey: Map<AssetKey, ResolvedAsset[]>;
  /** Those that define only checks too. */
  assetDefinitions: Assets[];
  checks: { check: CheckSpec; definition: Assets }[];
  /** With those that only a schedule or sensor names. */
  jobs: ResolvedJob[];
  instigators: Instigator[];
  resources: Map<string, ProvidedResource>;
  /** What could not be read. While there is any, a missing asset or job proves nothing. */
  gaps: Gap[];
  resourcesComplete: boolean;
}

export interface Gap {
  label: string;
  cause: Unknown;
  /** The function whose assets could not be read, if it is that. */
  fn?: FunctionValue;
}

export interface ResolvedAsset {
  /** Its place in `assets`. */
  index: number;
  key: AssetKey;
  spec: Spec;
  /** Absent for a bare `AssetSpec` or `SourceAsset`. */
  definition?: Assets;
  upstream: ResolvedDependency[];
}

export interface ResolvedDependency {
  dependency: Dependency;
  /** A one-part key may mean a prefixed asset of the same group. */
  key: AssetKey;
  /** The first asset with that key, if the location has any. */
  target: ResolvedAsset | undefined;
}

export interface ResolvedJob {
  definition: OpJob | AssetJob;
  /** An asset job's selection, if it could be worked out from the known assets. */
  assets?: AssetKey[];
  /** Whether what was not read could change `assets`. */
  isUnsure?: boolean;
  /** The keys that its selection names outright. */
  named: Key[];
  /** Those that name this pipeline. */
  partitionSets?: Partitions[];
}

/** Each partitions definition among a job's assets, with the first asset that has it. */
export const partitionsAmong = cachedBy(
  (job: ResolvedJob, { assetsByKey }: Repository): Map<Value, AssetKey> => {
    const found = new Map<Value, AssetKey>();
    for (const key of job.assets ?? []) {
      const asset = assetsByKey.get(key)?.[0];
      const partitions =
        asset?.definition?.execution === "materializable" ? asset.spec.partitions : undefined;
      if (partitions && !found.has(partitions)) found.set(partitions, key);
    }
    return found;
  },
);

export function partitionsOf(repository: Repository, job: ResolvedJob): Value | undefined {
  const [first] = partitionsAmong(job, repository).keys();
  return job.definition.partitions ?? first;
}

/** Those of a component's assets that are in the location, as they are after all changes to them. */
export function assetsOfComponent(repository: Repository, { members }: Component): ResolvedAsset[] {
  const calls = new Set(members.flatMap((member) => ("call" in member && member.call) || []));
  return [...calls].flatMap((call) => assetsByCall(repository).get(call) ?? []);
}

// The copies of a definition share its call.
const assetsByCall = cachedBy(({ assets }: Repository) =>
  groupBy(assets, ({ definition, spec }) => (definition ?? spec).call),
);

/** Whether no `Definitions` or repository is written out, so that they stand as a loader found them. */
export function isLoose({ definitions }: Repository): boolean {
  return definitions.at.end === 0;
}
