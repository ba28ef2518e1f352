/**
 * Keeps the catalogue up to date. Listing a year of hours takes Dagster a quarter of a second, so
 * an import only notes the layout, and the clerk lists the keys later, when no launch is waiting.
 */
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Worker } from "../python/worker.ts";
import type { History } from "../store/history.ts";
import type { Catalogue, LocationPartitions } from "../store/partitions/catalogue.ts";

// A key takes about a millisecond to map, and a run that is ending may be waiting for the clerk.
const keysPerMapping = 25;

/** `host` has just imported the location. Returns whether anything changed. */
export async function readLayout(
  host: Worker,
  catalogue: Catalogue,
  location: CodeLocation,
): Promise<boolean> {
  const before = catalogue.version;
  catalogue.save(location, await host.call("partitionLayout", {}));
  const partitions = catalogue.location(location);
  if (partitions) await listKeys(host, partitions, { portable: false });
  return catalogue.version !== before;
}

/** Time passes and dynamic partitions are added, with no change to the code. */
export async function refreshKeys(clerk: Worker, { catalogue }: History): Promise<void> {
  for (const location of catalogue.locations) await listKeys(clerk, location, { portable: true });
}

/** Whether a partition is outdated depends on what it reads, so each one with data is mapped, once. */
export async function refreshReads(clerk: Worker, { catalogue, cells }: History): Promise<void> {
  for (const location of catalogue.locations) {
    for (const { key: asset, set, links } of location.layout.assets) {
      const keys = location.keys(set);
      for (const { link } of links) {
        if (!keys || link.kind !== "mapped" || !link.portable) continue;
        const [results, known] = [cells.results({ asset }, keys), location.reads(link.id)];
        const wanted = keys.keys.filter((key, at) => (results[at] ?? 0) > 0 && !known.has(key));
        while (wanted.length > 0) {
          const some = wanted.splice(-keysPerMapping);
          const recipes = location.recipes(set, link);
          const reads = await clerk.call("upstreamKeys", { ...recipes, keys: some });
          location.addReads(link.id, some, reads);
        }
      }
    }
  }
}

async function listKeys(
  worker: Worker,
  location: LocationPartitions,
  which: { portable: boolean },
): Promise<void> {
  for (const [set, { recipe, portable, kind }] of Object.entries(location.layout.sets)) {
    if (portable !== which.portable) continue;
    const stamp = location.keys(set)?.stamp;
    if (portable && kind === "static" && stamp !== undefined) continue;
    const listed = await worker.call("keysOfSet", { recipe, stamp });
    if (listed) location.setKeys(set, listed);
  }
}
