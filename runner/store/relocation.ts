/** Makes a data folder that of the project where it is now, with the paths in its histories. */
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { sep } from "node:path";
import { ancestors } from "../../common/project/paths.ts";
import { historyFiles } from "../client/project-folder.ts";
import { identify, ownerOf, setOwner, type Identity } from "../client/project-identity.ts";
import { Database } from "./database.ts";
import { followInstance } from "./histories.ts";
import { migrations } from "./schema/migrations.ts";

/** Those that hold paths, as strings in JSON. */
const columns = {
  runs: ["record"],
  events: ["json"],
  reports: ["json"],
  attempts: ["json"],
  snapshots: ["location", "graph", "site"],
  bases: ["json"],
  layouts: ["location"],
  partition_sets: ["location"],
  partition_reads: ["location"],
  backfills: ["json"],
  triggers: ["id", "json"],
  ticks: ["trigger", "json"],
  run_requests: ["trigger", "json"],
};

export function claimFolder(folder: string, root: string): void {
  const [was, now] = [ownerOf(folder), identify(root)];
  if (was && was.path !== now.path) {
    for (const file of historyFiles(folder)) relocate(file, root, () => [was.root]);
    followInstance(folder, was.path, now.path);
  } else if (was?.root !== root) {
    for (const file of historyFiles(folder))
      relocate(file, root, (database) => linksTo(now, database));
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  setOwner(folder, now);
}

/** A store of format 1 has the project under the link by which an editor opened it. */
function linksTo({ root, path }: Identity, database: Database): string[] {
  const sql = "select location ->> 0 as folder from snapshots";
  const named = database.all<{ folder: string }>(sql).flatMap(({ folder }) => ancestors(folder));
  return [...new Set(named)].filter(
    (folder) => folder !== root && existsSync(folder) && realpathSync.native(folder) === path,
  );
}

function relocate(file: string, to: string, formerPaths: (database: Database) => string[]): void {
  const database = new Database(file, migrations);
  try {
    database.transaction(() => {
      for (const from of formerPaths(database)) rewritePaths(database, from, to);
    });
  } finally {
    database.close();
  }
}

function rewritePaths(database: Database, from: string, to: string): void {
  const opening = (path: string): string => JSON.stringify(path).slice(0, -1);
  const pairs = [
    [opening(from + sep), opening(to + sep)],
    [JSON.stringify(from), JSON.stringify(to)],
  ] as const;
  for (const [table, names] of Object.entries(columns)) {
    for (const name of names) {
      const sql = `update or replace ${table} set ${name} = replace(${name}, ?, ?) where instr(${name}, ?)`;
      for (const [old, fresh] of pairs) database.run(sql, old, fresh, old);
    }
  }
}
