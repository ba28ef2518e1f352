/** The latest materialization of each asset and partition: what it read, and when its data changed. */
import { cachedBy } from "../../common/collections.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { checkId } from "../../common/model/code-key.ts";
import { unpartitioned } from "../../common/model/partitions.ts";
import type { Database } from "./database.ts";
import { numberOf, type KeyNumbers } from "./partitions/key-numbers.ts";
import { KeySet, noPartitions } from "./partitions/key-set.ts";

export interface Build {
  at: number;
  /** It read its inputs no earlier than this. */
  readAt: number;
  /** Earlier than `at` if the digest shows that the data is what it was. */
  changedAt: number;
  /** An id in the table of bases, or 0 if it is not known. */
  basis: number;
  digest?: string;
}

/** An unconfirmed digest shows nothing by itself, and is kept for the next build to equal. */
type NewBuild = Partial<Build> & {
  at: number;
  isUnconfirmed?: boolean;
  /** Shows that the data is that of the build which was under way at this time. */
  sameAsStoredAt?: number;
};

/** A column for each field, by key index. `at` is 0 for a partition that was never built. */
export type Builds = Record<keyof Omit<Build, "digest">, number[]> & { keys: KeySet };

/** The builds of one asset that wait for a code key. */
export interface OpenBuilds {
  asset: AssetKey;
  basis: number;
}

const ofCell = `asset = ? and number = ${numberOf}`;

export class BuildTable {
  private readonly database: Database;
  private readonly numbers: KeyNumbers;
  private readonly read = new Map<AssetKey, { asked: KeySet | undefined; builds: Builds }>();

  constructor(database: Database, numbers: KeyNumbers) {
    this.database = database;
    this.numbers = numbers;
  }

  /** Another tool's has only its time, and may arrive after a later one. */
  record(asset: AssetKey, partition: string, build: NewBuild): void {
    const at = Math.trunc(build.at);
    this.read.delete(asset);
    this.numbers.add(partition);
    const taken = this.database.all(
      `insert into builds (asset, number, at, read_at, changed_at, basis, digest)
       values (?, ${numberOf}, ?, ?, ?, ?, ?) on conflict do update
       set at = excluded.at, read_at = excluded.read_at, basis = excluded.basis,
         changed_at = iif(coalesce(digest = excluded.digest and not ?, ? between read_at and at),
           changed_at, excluded.at),
         digest = excluded.digest, prior_changed_at = changed_at
       where excluded.at > at or excluded.basis returning 1`,
      ...[asset, partition, at, build.readAt ?? at, at, build.basis, build.digest],
      ...[Number(build.isUnconfirmed ?? false), build.sameAsStoredAt],
    );
    if (taken.length > 0) return;
    // It came between two of ours, so their being equal no longer shows that nothing changed.
    this.database.run(
      `update builds set changed_at = at
       where ${ofCell} and ? between coalesce(prior_changed_at, 0) + 1 and at - 1`,
      ...[asset, partition, at],
    );
  }

  find(asset: AssetKey, partition = unpartitioned): Build | undefined {
    const [row] = this.database.all<Omit<Build, "digest"> & { digest: string | null }>(
      `select at, read_at readAt, changed_at changedAt, coalesce(basis, 0) basis, digest
       from builds where ${ofCell}`,
      ...[asset, partition],
    );
    return row && { ...row, digest: row.digest ?? undefined };
  }

  /** The same object until one changes. With no `keys`, it has those that were built. */
  of(asset: AssetKey, keys?: KeySet): Builds {
    const known = this.read.get(asset);
    if (known && known.asked === keys) return known.builds;
    const builds = this.aligned(asset, keys);
    this.read.set(asset, { asked: keys, builds });
    return builds;
  }

  has(asset: AssetKey): boolean {
    return this.database.all("select 1 from builds where asset = ? limit 1", asset).length > 0;
  }

  hasBasis(basis: number): boolean {
    return this.database.all("select 1 from builds where basis = ? limit 1", basis).length > 0;
  }

  open(): OpenBuilds[] {
    return this.database.all<OpenBuilds>(
      `select distinct asset, 0 basis from builds indexed by builds_by_basis where basis is null
       union all
       select distinct asset, basis from bases cross join builds on basis = id where open`,
    );
  }

  rebase({ asset, basis }: OpenBuilds, settled: number): void {
    this.read.delete(asset);
    this.database.run(
      "update builds indexed by builds_by_basis set basis = ? where basis is nullif(?, 0) and asset = ?",
      ...[settled, basis, asset],
    );
  }

  wipe(asset: AssetKey, at: number): void {
    this.read.delete(asset);
    this.database.run("delete from builds where asset = ? and at <= ?", asset, at);
  }

  /** One array of small numbers for each column crosses from SQLite far faster than rows do. */
  private aligned(asset: AssetKey, asked: KeySet | undefined): Builds {
    const [columns = []] = this.database.documents<number[][]>(
      `select '[' || json_group_array(number) || ',' || json_group_array(at) || ',' ||
         json_group_array(at - read_at) || ',' || json_group_array(at - changed_at) || ',' ||
         json_group_array(coalesce(basis, 0)) || ']' json
       from builds where asset = ?`,
      asset,
    );
    const [numbers = [], times = [], readLeads = [], changeLeads = [], bases = []] = columns;
    const byNumber = this.numbers.all();
    const partitions = numbers.map((number) => byNumber[number] ?? unpartitioned);
    const keys = asked ?? builtKeys(partitions, times);
    if (numbers.length === 0) return noBuilds(keys);
    const builds = blankBuilds(keys);
    partitions.forEach((partition, row) => {
      const [index, at = 0] = [keys.indexOf(partition), times[row]];
      if (index === undefined) return;
      builds.at[index] = at;
      builds.readAt[index] = at - (readLeads[row] ?? 0);
      builds.changedAt[index] = at - (changeLeads[row] ?? 0);
      builds.basis[index] = bases[row] ?? 0;
    });
    return builds;
  }
}

function blankBuilds(keys: KeySet): Builds {
  const column = (): number[] => new Array<number>(keys.keys.length).fill(0);
  return { keys, at: column(), readAt: column(), changedAt: column(), basis: column() };
}

/** Most assets of a large project are never built on one machine, so they share this. */
const noBuilds = cachedBy(blankBuilds);

/** A check's latest result is kept as a build under this name, for the sake of its code key. */
export function subjectOfCheck(asset: AssetKey, name: string): AssetKey {
  return checkId(asset, name) as AssetKey;
}

/** The index of the partition that was built last, or -1. */
export function lastBuilt(times: number[]): number {
  let last = -1;
  times.forEach((at, index) => {
    if (at > 0 && at >= (times[last] ?? 0)) last = index;
  });
  return last;
}

/** A build of the whole asset replaces the partitions that it once had. */
function builtKeys(partitions: string[], times: number[]): KeySet {
  const last = partitions[lastBuilt(times)] ?? unpartitioned;
  return last === unpartitioned ? noPartitions : new KeySet(partitions.filter(Boolean));
}
