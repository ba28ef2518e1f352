/** The last snapshot of each code location, to complete the graphs that are read from source. */
import { locationId } from "../../common/model/code-location.ts";
import type { Graph, Snapshot } from "../../common/model/graph.ts";
import type { SnapshotNews } from "../../common/protocol/language-server.ts";
import type { Reading } from "../../language-server/analysis/reading.ts";
import { mergeGraph } from "./merge.ts";

export class Snapshots {
  private readonly byLocation = new Map<string, Snapshot>();

  update({ location, graph, at }: SnapshotNews): void {
    const id = locationId(location);
    const latest = graph ?? this.byLocation.get(id)?.graph;
    if (latest && at !== undefined) this.byLocation.set(id, { graph: latest, at });
    else this.byLocation.delete(id);
  }

  readonly completeGraph = (reading: Reading): Graph =>
    mergeGraph(reading, this.byLocation.get(locationId(reading.location)));
}
