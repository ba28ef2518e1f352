/**
 * Keeps the catalogue up to date. Listing a year of hours takes Dagster a quarter of a second, so
 * an import only notes the layout, and the clerk lists the keys later, when no launch is waiting.
 */
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Params, Result } from "../python/contract/calls.ts";
import type { Layout } from "../python/contract/partitions.ts";
import type { Clerk, KeyLister, LoadedDefinitions } from "../python/roles.ts";
import type { WarmPython } from "../python/warm-python.ts";
import type { History } from "../store/history.ts";
import type { LocationPartitions } from "../store/partitions/catalogue.ts";

// A key takes about a millisecond to map, and a run that is ending may be waiting for the clerk.
const keysPerMapping = 25;
// Listing this many takes Dagster about a tenth of a second.
const maxKeysForClerk = 5_000;

/** Also lists the keys that only the user's code can give. */
export async function saveLayout(
  definitions: LoadedDefinitions,
  history: History,
  location: CodeLocation,
  layout: Layout,
): Promise<void> {
  history.catalogue.save(location, layout);
  const partitions = history.catalogue.location(location);
  if (!partitions) return;
  await listKeys(partitions, { portable: false }, (set) => definitions.call("keysOfSet", set));
  await mapReads(definitions, history, partitions, { portable: false });
}

/** Time passes and dynamic partitions are added, with no change to the code. */
export async function refreshKeys(python: WarmPython, { catalogue }: History): Promise<void> {
  const list: List = async (set) => {
    const few = await (
      await python.clerk.get()
    ).call("keysOfSet", { ...set, most: maxKeysForClerk });
    if (few !== "many") return few;
    // Runs need the clerk. This worker holds nothing up, and the reaper ends it with the runner.
    const lister = await python.newWorker({}, []);
    return lister.call("keysOfSet", set).finally(() => python.reaper.end(lister));
  };
  for (const location of catalogue.locations) await listKeys(location, { portable: true }, list);
}

export async function refreshReads(clerk: Clerk, history: History): Promise<void> {
  for (const location of history.catalogue.locations) {
    await mapReads(clerk, history, location, { portable: true });
  }
}

/** Whether a partition is outdated depends on what it reads, so each one with data is mapped, once. */
async function mapReads(
  worker: KeyLister,
  { cells }: History,
  location: LocationPartitions,
  which: { portable: boolean },
): Promise<void> {
  for (const { key: asset, set, links } of location.layout.assets) {
    for (const { link } of links) {
      if (link.kind !== "mapped" || link.portable !== which.portable) continue;
      const keys = location.keys(set);
      if (!keys) continue;
      const [results, known] = [cells.results({ asset }, keys), location.reads(link.id)];
      const wanted = keys.keys.filter((key, at) => (results[at] ?? 0) > 0 && !known.has(key));
      while (wanted.length > 0) {
        const some = wanted.splice(-keysPerMapping);
        const mapping = worker.call("upstreamKeys", { ...location.recipes(set, link), keys: some });
        // A mapping of the user's that raises is for the step that uses it to report.
        location.addReads(link.id, some, await (link.portable ? mapping : mapping.catch(() => [])));
      }
    }
  }
}

type List = (set: Params<"keysOfSet">) => Promise<Result<"keysOfSet">>;

async function listKeys(
  location: LocationPartitions,
  which: { portable: boolean },
  list: List,
): Promise<void> {
  for (const [set, { recipe, portable, kind }] of Object.entries(location.layout.sets)) {
    if (portable !== which.portable) continue;
    const known = location.keys(set);
    if (portable && kind === "static" && known?.stamp !== undefined) continue;
    const listed = await list({ recipe, stamp: known?.stamp });
    if (!listed || listed === "many") continue;
    const keys = listed.added && known ? known.keys.concat(listed.keys) : listed.keys;
    location.setKeys(set, { stamp: listed.stamp, keys });
  }
}
