/** What the last import of each code location found. A large graph is slow to read, so it is read once. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { Asset, Graph, Snapshot } from "../../common/model/graph.ts";
import type { Database } from "./database.ts";

interface Stored extends Snapshot {
  libraries: string[];
  location?: CodeLocation;
}

export interface Definition {
  asset: Asset;
  /** Absent in a snapshot of an older store, until a client names the location. */
  location?: CodeLocation;
}

export class SnapshotTable {
  private readonly database: Database;
  private cached?: Map<string, Stored>;
  private defined?: Map<AssetKey, Definition>;

  constructor(database: Database) {
    this.database = database;
  }

  /** Returns whether the graph differs from the last one. */
  save(location: CodeLocation, graph: Graph, libraries: string[], at: number): boolean {
    const [id, json] = [locationId(location), JSON.stringify(graph)];
    const same = "select 1 from snapshots where location = ? and graph = ?";
    const changed = this.database.all(same, id, json).length === 0;
    this.database.run(
      "replace into snapshots values (?, ?, ?, ?, ?)",
      id,
      at,
      json,
      JSON.stringify(libraries),
      JSON.stringify(location),
    );
    this.byLocation.set(id, { graph, libraries, at, location });
    this.defined = undefined;
    return changed;
  }

  /** Notes that a later load found the same. */
  confirm(location: CodeLocation, at: number): void {
    const stored = this.byLocation.get(locationId(location));
    if (!stored) return;
    stored.at = at;
    if (this.byLocation.size > 1) this.defined = undefined;
    this.database.run("update snapshots set at = ? where location = ?", at, locationId(location));
  }

  /** An older store knows a location only by its id. */
  recognize(location: CodeLocation): void {
    const stored = this.byLocation.get(locationId(location));
    if (!stored || stored.location) return;
    stored.location = location;
    this.defined = undefined;
    const sql = "update snapshots set site = ? where location = ?";
    this.database.run(sql, JSON.stringify(location), locationId(location));
  }

  /** The assets that can be built. Of two locations that define one, the last to be loaded counts. */
  definitions(): ReadonlyMap<AssetKey, Definition> {
    return (this.defined ??= new Map(
      this.oldestFirst().flatMap(({ graph, location }) =>
        graph.assets
          .filter(({ execution }) => execution === "materializable")
          .map((asset) => [asset.key, { asset, location }] as const),
      ),
    ));
  }

  graph(location: CodeLocation): Graph | undefined {
    return this.find(location)?.graph;
  }

  find(location: CodeLocation): Snapshot | undefined {
    const stored = this.byLocation.get(locationId(location));
    return stored && { graph: stored.graph, at: stored.at };
  }

  /** Oldest first. */
  graphs(): Graph[] {
    return this.oldestFirst().map(({ graph }) => graph);
  }

  /** Those of the location, or else of the one that was loaded last. */
  libraries(location?: CodeLocation): string[] {
    const stored = location ? this.byLocation.get(locationId(location)) : this.oldestFirst().at(-1);
    return stored?.libraries ?? [];
  }

  private oldestFirst(): Stored[] {
    return [...this.byLocation.values()].sort((a, b) => a.at - b.at);
  }

  private get byLocation(): Map<string, Stored> {
    type Row = Record<"location" | "graph" | "libraries", string> & {
      at: number;
      site: string | null;
    };
    return (this.cached ??= new Map(
      this.database
        .all<Row>("select * from snapshots")
        .map(({ location, at, graph, libraries, site }) => [
          location,
          {
            at,
            graph: JSON.parse(graph) as Graph,
            libraries: JSON.parse(libraries) as string[],
            location: site ? (JSON.parse(site) as CodeLocation) : undefined,
          },
        ]),
    ));
  }
}
