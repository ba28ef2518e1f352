/** What the last import of each code location found. A large graph is slow to read, so it is read once. */
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { Graph, Snapshot } from "../../common/model/graph.ts";
import type { Database } from "./database.ts";

interface Stored extends Snapshot {
  libraries: string[];
}

export class SnapshotTable {
  private readonly database: Database;
  private cached?: Map<string, Stored>;

  constructor(database: Database) {
    this.database = database;
  }

  /** Returns whether the graph differs from the last one. */
  save(location: CodeLocation, graph: Graph, libraries: string[], at: number): boolean {
    const [id, json] = [locationId(location), JSON.stringify(graph)];
    const same = "select 1 from snapshots where location = ? and graph = ?";
    const changed = this.database.all(same, id, json).length === 0;
    this.database.run(
      "replace into snapshots values (?, ?, ?, ?)",
      id,
      at,
      json,
      JSON.stringify(libraries),
    );
    this.byLocation.set(id, { graph, libraries, at });
    return changed;
  }

  /** Notes that a later load found the same. */
  confirm(location: CodeLocation, at: number): void {
    const stored = this.byLocation.get(locationId(location));
    if (!stored) return;
    stored.at = at;
    this.database.run("update snapshots set at = ? where location = ?", at, locationId(location));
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
    type Row = Record<"location" | "graph" | "libraries", string> & { at: number };
    return (this.cached ??= new Map(
      this.database
        .all<Row>("select * from snapshots")
        .map(({ location, at, graph, libraries }) => [
          location,
          { at, graph: JSON.parse(graph) as Graph, libraries: JSON.parse(libraries) as string[] },
        ]),
    ));
  }
}
