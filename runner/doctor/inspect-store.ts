/**
 * `inspect-store.js FILE…` prints, as JSON, the problems that these history files have. It is a
 * program of its own because SQLite needs the runner's Node, which a client may not be on.
 */
import Sqlite from "better-sqlite3";
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Problem } from "../../common/protocol/problem.ts";
import { describeSqliteError, faults, openSqlite } from "../store/database.ts";
import { migrations } from "../store/schema/migrations.ts";

const problems = process.argv.slice(2).flatMap((path): Problem[] => {
  const cause = faultOf(path);
  return cause === undefined ? [] : [{ kind: "store-failed", path, cause }];
});
console.log(JSON.stringify({ problems }));

function faultOf(path: string): string | undefined {
  // Even a reader makes a write-ahead log where there is none, unless the file is called immutable.
  const access = existsSync(`${path}-wal`) ? "mode=ro" : "mode=ro&immutable=1";
  try {
    const sqlite = openSqlite(`${pathToFileURL(path).href}?${access}`);
    if ((sqlite.pragma("user_version", { simple: true }) as number) > migrations.length) {
      return faults.newer;
    }
    return sqlite.pragma("quick_check", { simple: true }) === "ok" ? undefined : faults.damaged;
  } catch (error) {
    if (!(error instanceof Sqlite.SqliteError)) throw error;
    return describeSqliteError(error);
  }
}
