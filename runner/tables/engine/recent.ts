/** Keeps the last few results of some work as tables in DuckDB. */
import type { Database } from "./database.ts";

interface Entry<Value> {
  table: string;
  made: Promise<Value>;
  users: number;
}

let tablesMade = 0;

export class RecentTables<Value> {
  private readonly entries = new Map<string, Entry<Value>>();
  private readonly database: Database;
  private readonly most: number;

  constructor(database: Database, most: number) {
    this.database = database;
    this.most = most;
  }

  /** `make` creates the table, unless there is one for that key. It stays while `use` lasts. */
  async with<Result>(
    key: string,
    make: (table: string) => Promise<Value>,
    use: (table: string, value: Value) => Promise<Result>,
  ): Promise<Result> {
    const table = `recent${(tablesMade += 1)}`;
    const entry = this.entries.get(key) ?? { table, made: make(table), users: 0 };
    this.entries.delete(key);
    this.entries.set(key, entry);
    entry.users += 1;
    try {
      const value = await entry.made.catch((error: unknown) => {
        this.entries.delete(key);
        throw error;
      });
      return await use(entry.table, value);
    } finally {
      entry.users -= 1;
      await this.dropOldest();
    }
  }

  private async dropOldest(): Promise<void> {
    const old = [...this.entries].slice(0, -this.most).filter(([, { users }]) => users === 0);
    for (const [key] of old) this.entries.delete(key);
    for (const [, { table }] of old) await this.database.query(`drop table if exists ${table}`);
  }
}
