/** Tells which of the tables that runs have built are no longer in their DuckDB files. */
import { existsSync } from "node:fs";
import { cachedBy } from "../../common/collections.ts";
import type { BuiltTable } from "../../common/model/run-event.ts";
import { stampOf } from "../client/stamps.ts";
import type { Context } from "../project/project.ts";
import type { History } from "../store/history.ts";

/** By path. A file is read again only once it has changed. */
const listings = cachedBy<History, [], Map<string, { stamp: string; names: Set<string> }>>(
  () => new Map(),
);

/** A file that cannot be read now, such as a locked one, is taken to have its tables. */
export async function readCatalogues(
  { history, python, env }: Context,
  tables: BuiltTable[],
): Promise<(table: BuiltTable) => boolean> {
  const known = listings(history);
  const current = new Map<string, Set<string>>();
  for (const database of new Set(tables.map((table) => table.database))) {
    if (!existsSync(database)) continue;
    const stamp = stampOf(database) + stampOf(`${database}.wal`);
    if (known.get(database)?.stamp !== stamp) {
      known.delete(database);
      // DuckDB starts threads, which the launch's own process must not have.
      const worker = await python.newWorker(env, []);
      const rows = await worker.call("listTables", { database }).catch(() => null);
      await python.reaper.end(worker);
      const names = rows?.flatMap(([schema, name]) => [nameOf({ schema, name }), nameOf({ name })]);
      if (names) known.set(database, { stamp, names: new Set(names) });
    }
    const listing = known.get(database);
    if (listing) current.set(database, listing.names);
  }
  return (table) => current.get(table.database)?.has(nameOf(table)) === false;
}

function nameOf({ schema = "", name }: Omit<BuiltTable, "database">): string {
  return `${schema}.${name}`.toLowerCase();
}
