/** DuckDB, shut in: it reads only the working folder, loads no extension, and keeps to its memory. */
import { DuckDBInstance, type DuckDBConnection, type DuckDBType, type JS } from "@duckdb/node-api";
import { spillFolder } from "../contract.ts";

/** What does not fit is spilled into the folder of the copies. */
const memoryLimit = "1400MB";

/** The only way for the user's text to reach DuckDB. */
export class Parameters {
  readonly values: Record<string, string> = {};
  private count = 0;

  /** Gives what to write in the SQL. */
  add(value: string): string {
    const name = `p${(this.count += 1)}`;
    this.values[name] = value;
    return `$${name}::VARCHAR`;
  }
}

export class Database {
  private readonly instance: DuckDBInstance;

  private constructor(instance: DuckDBInstance) {
    this.instance = instance;
  }

  static async open(): Promise<Database> {
    const database = new Database(
      await DuckDBInstance.create(":memory:", {
        memory_limit: memoryLimit,
        temp_directory: spillFolder(process.pid),
        max_temp_directory_size: "8GB",
        autoinstall_known_extensions: "false",
        autoload_known_extensions: "false",
        allow_community_extensions: "false",
        enable_external_file_cache: "false",
      }),
    );
    await database.connected(async (connection) => {
      await connection.run("set allowed_directories = [$1]", [process.cwd()]);
      // Prefetching holds whole row groups in memory, and gains nothing on a local disk.
      await connection.run(`
        set global parquet_metadata_cache = true;
        set global disable_parquet_prefetching = true;
        set global TimeZone = 'UTC';
        set global Calendar = 'gregorian';
        set enable_external_access = false;
        set lock_configuration = true`);
    });
    return database;
  }

  /** Each query has a connection of its own, so a slow one holds up no other. */
  query<Row extends JS[]>(sql: string, parameters?: Parameters): Promise<Row[]> {
    // DuckDB refuses a parameter that the statement does not use.
    const used = new Set(sql.match(/(?<=\$)p\d+/g));
    const values = Object.entries(parameters?.values ?? {}).filter(([name]) => used.has(name));
    return this.connected(async (connection) => {
      const bound = values.length > 0 ? Object.fromEntries(values) : undefined;
      return (await connection.runAndReadAll(sql, bound)).getRowsJS() as Row[];
    });
  }

  /** For a query that always gives one row. */
  async row<Row extends JS[]>(sql: string, parameters?: Parameters): Promise<Row> {
    const [row] = await this.query<Row>(sql, parameters);
    if (!row) throw new Error("A query gave no row.");
    return row;
  }

  /** The types of a relation's columns, with those of their fields. */
  typesOf(relation: string): Promise<DuckDBType[]> {
    return this.connected(async (connection) =>
      (await connection.run(`from ${relation} limit 0`)).columnTypes(),
    );
  }

  private async connected<Result>(
    work: (connection: DuckDBConnection) => Promise<Result>,
  ): Promise<Result> {
    const connection = await this.instance.connect();
    try {
      return await work(connection);
    } finally {
      connection.closeSync();
    }
  }
}
