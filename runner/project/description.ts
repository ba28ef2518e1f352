/** What one import of a code location found. It is worked out once, however long the import is kept. */
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import type { Layout } from "../python/contract/partitions.ts";
import type { LoadedDefinitions } from "../python/roles.ts";
import type { History } from "../store/history.ts";
import { keepLineage } from "./inferred-lineage.ts";
import type { Instance } from "./instance.ts";
import { saveLayout } from "./partition-keys.ts";

/** The description that each location's stored snapshot and layout came from. */
const published = new WeakMap<History, Map<string, Description>>();

export class Description {
  private readonly instance: Instance;
  private readonly location: CodeLocation;
  private readonly libraries: string[];
  private readonly described = Promise.withResolvers<Graph>();
  private layout?: Layout;

  constructor(instance: Instance, location: CodeLocation, libraries: string[]) {
    this.instance = instance;
    this.location = location;
    this.libraries = libraries;
  }

  describe(definitions: LoadedDefinitions): Promise<Graph> {
    this.described.resolve(definitions.call("describe", {}));
    return this.described.promise;
  }

  /** Partitions of the user's own classes are known only to the process at hand, and may have changed. */
  async readLayout(definitions: LoadedDefinitions): Promise<void> {
    const { history, emit } = this.instance;
    const before = history.catalogue.version;
    const layout = this.layout ?? (await definitions.call("partitionLayout", {}));
    if (!this.layout && isPortable(layout)) this.layout = layout;
    await saveLayout(definitions, history, this.location, layout);
    if (history.catalogue.version !== before) emit("onAssetsChanged", undefined);
  }

  /** Makes it the location's snapshot, as of the time at which the import was last found current. */
  publish(at: number): Promise<Graph> {
    const graph = this.described.promise.then((described) => this.store(described, at));
    this.instance.describing.add(graph);
    void graph.catch(() => undefined).finally(() => this.instance.describing.delete(graph));
    return graph;
  }

  private store(described: Graph, at: number): Graph {
    const { location, libraries } = this;
    const { history, emit, catchUp } = this.instance;
    const latest = published.get(history) ?? new Map<string, Description>();
    published.set(history, latest);
    if (latest.get(locationId(location)) === this) {
      history.snapshots.confirm(location, at);
      emit("onLoaded", { location, at });
      return history.snapshots.graph(location) ?? described;
    }
    const graph = keepLineage(described, history.snapshots.graph(location));
    latest.set(locationId(location), this);
    if (history.snapshots.save(location, graph, libraries, at)) {
      emit("onSnapshot", { location, graph, at });
      emit("onAssetsChanged", undefined);
      // A freshness policy may have changed.
      catchUp.soon();
    } else emit("onLoaded", { location, at });
    return graph;
  }
}

function isPortable({ sets, assets }: Layout): boolean {
  const links = assets.flatMap((asset) => asset.links.map(({ link }) => link));
  return [...Object.values(sets), ...links].every((part) => !("portable" in part) || part.portable);
}
