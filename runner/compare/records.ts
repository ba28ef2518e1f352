/** Finished comparisons on disk. A record has counts and names, and leaves all data to the copies. */
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import type { Comparison, ComparisonId } from "../../common/model/comparison.ts";
import type { InstanceId } from "../../common/model/instance.ts";
import { copyLimits } from "../../common/model/table-copy.ts";

export interface ComparisonRecord {
  instance: InstanceId;
  comparison: Comparison;
  /** The ids of the copies of each of its values. */
  copies: { before?: string; after?: string }[];
}

export class Records {
  private readonly folder: string;
  /** Each page of rows asks for it again. */
  private last?: ComparisonRecord;

  constructor(folder: string) {
    this.folder = folder;
  }

  add(record: ComparisonRecord): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const values = record.comparison.values.map((value) =>
      value.kind === "text" ? { ...value, lines: [] } : value,
    );
    const text = JSON.stringify({ ...record, comparison: { ...record.comparison, values } });
    writeFileSync(join(this.folder, `${record.comparison.id}.json`), text, { mode: 0o600 });
    this.sweep();
  }

  /** With no id, it is the instance's latest. */
  find(instance: InstanceId, id?: ComparisonId): ComparisonRecord | undefined {
    if (id !== undefined && this.last?.comparison.id === id) return this.last;
    for (const name of this.sweep()) {
      if (id !== undefined && name !== `${id}.json`) continue;
      const record = this.read(name);
      if (record && (id !== undefined || record.instance === instance)) return (this.last = record);
    }
    return undefined;
  }

  /** Gives the names of those that stay, newest first. */
  private sweep(): string[] {
    const oldest = Date.now() - copyLimits.ageHours * 3_600_000;
    const files = (existsSync(this.folder) ? readdirSync(this.folder) : [])
      .map((name) => ({ name, at: statSync(join(this.folder, name)).mtimeMs }))
      .sort((a, b) => b.at - a.at);
    for (const { name, at } of files) if (at < oldest) rmSync(join(this.folder, name));
    return files.filter(({ at }) => at >= oldest).map(({ name }) => name);
  }

  private read(name: string): ComparisonRecord | undefined {
    try {
      return JSON.parse(readFileSync(join(this.folder, name), "utf8")) as ComparisonRecord;
    } catch {
      // A runner was killed as it wrote this.
      return undefined;
    }
  }
}
