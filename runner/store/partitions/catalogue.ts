/** What Dagster last said about each location's partitions: their layout, keys and mappings. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { locationId, type CodeLocation } from "../../../common/model/code-location.ts";
import type {
  AssetLayout,
  Layout,
  Link,
  MappingRecipes,
} from "../../python/contract/partitions.ts";
import type { Database } from "../database.ts";
import { KeySet } from "./key-set.ts";

export type MappedLink = Extract<Link, { kind: "mapped" }>;

export interface PartitionedAsset extends AssetLayout {
  location: LocationPartitions;
}

export class Catalogue {
  /** Grows with each change. */
  version = 0;
  private readonly database: Database;
  /** Oldest first. */
  private readonly byLocation = new Map<string, LocationPartitions>();
  private readonly byAsset = new Map<AssetKey, PartitionedAsset>();

  constructor(database: Database) {
    this.database = database;
    const sql = "select location, json from layouts order by at";
    for (const { location, json } of database.all<{ location: string; json: string }>(sql)) {
      this.adopt(location, json);
    }
  }

  save(location: CodeLocation, layout: Layout): void {
    const [id, json] = [locationId(location), JSON.stringify(layout)];
    if (this.byLocation.get(id)?.json === json) return;
    this.database.transaction(() => {
      this.database.run("replace into layouts values (?, ?, ?)", id, Date.now(), json);
      this.adopt(id, json).forgetUnused();
    });
  }

  get locations(): LocationPartitions[] {
    return [...this.byLocation.values()];
  }

  location(location: CodeLocation): LocationPartitions | undefined {
    return this.byLocation.get(locationId(location));
  }

  /** Undefined for an asset without partitions. */
  asset(key: AssetKey): PartitionedAsset | undefined {
    return this.byAsset.get(key);
  }

  private adopt(id: string, json: string): LocationPartitions {
    const adopted = new LocationPartitions(this.database, id, json, () => (this.version += 1));
    this.byLocation.delete(id);
    this.byLocation.set(id, adopted);
    this.byAsset.clear();
    for (const location of this.byLocation.values()) {
      for (const asset of location.layout.assets) {
        // An asset may be defined in one location, and only named in another.
        const isNamedOnly = asset.links.length === 0 && this.byAsset.get(asset.key)?.links.length;
        if (!isNamedOnly) this.byAsset.set(asset.key, { ...asset, location });
      }
    }
    this.version += 1;
    return adopted;
  }
}

export class LocationPartitions {
  readonly json: string;
  readonly layout: Layout;
  private readonly database: Database;
  private readonly id: string;
  private readonly onChanged: () => void;
  private readonly sets = new Map<string, KeySet>();
  private readonly readsByLink = new Map<string, Map<string, string[]>>();

  constructor(database: Database, id: string, json: string, onChanged: () => void) {
    this.database = database;
    this.id = id;
    this.json = json;
    this.layout = JSON.parse(json) as Layout;
    this.onChanged = onChanged;
  }

  /** Undefined until Dagster has been asked for them. */
  keys(set: string): KeySet | undefined {
    if (!this.sets.has(set)) {
      const sql = "select stamp, keys from partition_sets where (location, id) = (?, ?)";
      const [row] = this.database.all<{ stamp: string; keys: string }>(sql, this.id, set);
      if (row) this.sets.set(set, new KeySet(JSON.parse(row.keys) as string[], row.stamp));
    }
    return this.sets.get(set);
  }

  setKeys(set: string, { stamp, keys }: { stamp: string; keys: string[] }): void {
    const row = [this.id, set, stamp, JSON.stringify(keys)];
    this.database.run("replace into partition_sets values (?, ?, ?, ?)", ...row);
    this.sets.set(set, new KeySet(keys, stamp));
    this.onChanged();
  }

  /** The parent's keys that each of the child's reads, as far as Dagster has been asked. */
  reads(link: string): Map<string, string[]> {
    let reads = this.readsByLink.get(link);
    if (!reads) {
      const sql = "select partition, keys from partition_reads where (location, link) = (?, ?)";
      const rows = this.database.all<{ partition: string; keys: string }>(sql, this.id, link);
      reads = new Map(rows.map(({ partition, keys }) => [partition, JSON.parse(keys) as string[]]));
      this.readsByLink.set(link, reads);
    }
    return reads;
  }

  addReads(link: string, partitions: string[], parentKeys: string[][]): void {
    const reads = this.reads(link);
    this.database.transaction(() => {
      partitions.forEach((partition, index) => {
        const keys = parentKeys[index] ?? [];
        const row = [this.id, link, partition, JSON.stringify(keys)];
        this.database.run("replace into partition_reads values (?, ?, ?, ?)", ...row);
        reads.set(partition, keys);
      });
    });
    this.onChanged();
  }

  recipes(childSet: string, link: MappedLink): MappingRecipes {
    const recipeOf = (set: string): string => this.layout.sets[set]?.recipe ?? "";
    return { mapping: link.recipe, child: recipeOf(childSet), parent: recipeOf(link.parentSet) };
  }

  forgetUnused(): void {
    const links = this.layout.assets.flatMap(({ links }) =>
      links.flatMap(({ link }) => (link.kind === "mapped" ? link.id : [])),
    );
    const unused = "not in (select value from json_each(?))";
    this.database.run(
      `delete from partition_sets where location = ? and id ${unused}`,
      this.id,
      JSON.stringify(Object.keys(this.layout.sets)),
    );
    this.database.run(
      `delete from partition_reads where location = ? and link ${unused}`,
      this.id,
      JSON.stringify(links),
    );
  }
}
