/** What the last import of each code location found. */
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { Graph, Snapshot } from "../../common/model/graph.ts";
import type { Database } from "./database.ts";

export class SnapshotTable {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  /** Returns whether the graph differs from the last one. */
  save(location: CodeLocation, graph: Graph, libraries: string[], at: number): boolean {
    const [id, json] = [locationId(location), JSON.stringify(graph)];
    const same = "select 1 from snapshots where location = ? and graph = ?";
    const changed = this.database.all(same, id, json).length === 0;
    const row = [id, at, json, JSON.stringify(libraries)];
    this.database.run("replace into snapshots values (?, ?, ?, ?)", ...row);
    return changed;
  }

  graph(location: CodeLocation): Graph | undefined {
    const sql = "select graph json from snapshots where location = ?";
    return this.database.documents<Graph>(sql, locationId(location))[0];
  }

  find(location: CodeLocation): Snapshot | undefined {
    const sql =
      "select json_object('graph', json(graph), 'at', at) json from snapshots where location = ?";
    return this.database.documents<Snapshot>(sql, locationId(location))[0];
  }

  /** Oldest first. */
  graphs(): Graph[] {
    return this.database.documents<Graph>("select graph json from snapshots order by at");
  }

  /** Those of the location, or else of the one that was loaded last. */
  libraries(location?: CodeLocation): string[] {
    const sql = `select libraries json from snapshots where location = coalesce(?, location)
                 order by at desc limit 1`;
    return this.database.documents<string[]>(sql, location ? locationId(location) : null)[0] ?? [];
  }
}
