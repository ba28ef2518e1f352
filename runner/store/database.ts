/** Opens SQLite files, and words their failures. Nothing here ever deletes or repairs a file. */
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { ProblemError } from "../../common/protocol/problem-error.ts";
import { binaryPlatform } from "../client/system.ts";

export function openSqlite(path: string, timeout = 5_000): Sqlite.Database {
  return new Sqlite(path, { nativeBinding: nativeBinding(), timeout });
}

export const faults = {
  newer: "a newer Daglens wrote it. Update Daglens to read it.",
  damaged:
    "the file is damaged, and was left as it is. Move it away to start a new history. " +
    "Your Dagster instance still has the runs.",
};

export function describeSqliteError({ code, message }: { code: string; message: string }): string {
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return faults.damaged;
  const full = /^SQLITE_(FULL|IOERR)/.test(code);
  return `${message}.${full ? " Check that the disk has free space." : ""}`;
}

/** Statements are prepared once, on first use. */
export class Database {
  readonly path: string;
  private readonly sqlite: Sqlite.Database;
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(path: string, migrations: string[]) {
    this.path = path;
    this.sqlite = this.guard(() => openSqlite(path));
    try {
      this.guard(() => this.migrate(migrations));
    } catch (error) {
      this.sqlite.close();
      throw error;
    }
  }

  run(sql: string, ...values: unknown[]): void {
    this.guard(() => this.prepare(sql).run(...values));
  }

  /** The types of rows are the caller's word, as they are with any query. */
  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.guard(() => this.prepare(sql).all(...values) as Row[]);
  }

  /** For a query of one column, named `json`. */
  documents<Document>(sql: string, ...values: unknown[]): Document[] {
    return this.all<{ json: string }>(sql, ...values).map(
      ({ json }) => JSON.parse(json) as Document,
    );
  }

  transaction(work: () => void): void {
    this.guard(() => this.sqlite.transaction(work)());
  }

  close(): void {
    this.sqlite.close();
  }

  private migrate(migrations: string[]): void {
    const version = this.sqlite.pragma("user_version", { simple: true }) as number;
    if (version > migrations.length) {
      throw this.failure(faults.newer);
    }
    this.sqlite.pragma("journal_mode = wal");
    this.sqlite.pragma("synchronous = normal");
    this.sqlite.pragma("cache_size = -2000");
    if (version === migrations.length) return;
    this.transaction(() => {
      for (const migration of migrations.slice(version)) this.sqlite.exec(migration);
      this.sqlite.pragma(`user_version = ${migrations.length}`);
    });
  }

  private prepare(sql: string): Sqlite.Statement {
    const statement = this.statements.get(sql) ?? this.sqlite.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private guard<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Sqlite.SqliteError)) throw error;
      throw this.failure(describeSqliteError(error));
    }
  }

  private failure(cause: string): ProblemError {
    return new ProblemError({ kind: "store-failed", path: this.path, cause });
  }
}

/** The bundle has the binaries beside it. Unbundled, the library finds its own. */
function nativeBinding(): string | undefined {
  if (import.meta.filename.endsWith(".ts")) return undefined;
  return join(import.meta.dirname, "sqlite", `${binaryPlatform()}.node`);
}
