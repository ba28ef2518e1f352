/** Tables with a row for each cell name its partition by number, since those are read faster. */
import type { Database } from "../database.ts";

/** SQL for the number of the key that is its one argument. */
export const numberOf = "(select number from partition_keys where partition = ?)";

export class KeyNumbers {
  private readonly database: Database;
  private readonly partitions: string[] = [];

  constructor(database: Database) {
    this.database = database;
  }

  add(partition: string): void {
    this.database.run("insert or ignore into partition_keys (partition) values (?)", partition);
  }

  /** Every key, by its number. */
  all(): string[] {
    const sql = "select * from partition_keys where number >= ?";
    const added = this.database.all<{ number: number; partition: string }>(
      sql,
      this.partitions.length,
    );
    for (const { number, partition } of added) this.partitions[number] = partition;
    return this.partitions;
  }
}
