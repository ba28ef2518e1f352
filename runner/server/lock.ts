import Sqlite from "better-sqlite3";
import { join } from "node:path";
import { openSqlite } from "../store/database.ts";

/** SQLite's lock is the system's own, so it is freed however its holder ends. */
export function lockProject(folder: string): { release(): void } | undefined {
  const lock = openSqlite(join(folder, "runner.lock"), 200);
  try {
    lock.pragma("journal_mode = memory");
    lock.exec("begin exclusive");
    return { release: () => lock.close() };
  } catch (error) {
    lock.close();
    if (error instanceof Sqlite.SqliteError && error.code === "SQLITE_BUSY") return undefined;
    throw error;
  }
}
