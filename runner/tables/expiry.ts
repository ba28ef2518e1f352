/** Holds every project's copies to the limit of age, since its own runner may never start again. */
import { readdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { copyLimits } from "../../common/model/table-copy.ts";
import { copiesFolder, recordFile } from "./copies.ts";

/** It never fails. What cannot be removed now is tried again the next time. */
export async function removeExpiredCopies(dataFolder: string): Promise<void> {
  const oldest = Date.now() - copyLimits.ageHours * 3_600_000;
  for (const project of await entriesOf(dirname(dataFolder))) {
    for (const copy of await entriesOf(join(project, copiesFolder))) {
      if (!/[\\/]([0-9a-f]{32}|spill-\d+)$/.test(copy)) continue;
      // What a killed runner left has no record.
      await stat(join(copy, recordFile))
        .catch(() => stat(copy))
        .then(({ mtimeMs }) => (mtimeMs < oldest ? rm(copy, { recursive: true }) : undefined))
        .catch(() => undefined);
    }
  }
}

async function entriesOf(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
}
