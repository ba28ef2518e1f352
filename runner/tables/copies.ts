/** The copies on disk: a private folder for each, within limits of size and age. */
import { randomBytes } from "node:crypto";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import type { InstanceId } from "../../common/model/instance.ts";
import { copyLimits, type TableCopy } from "../../common/model/table-copy.ts";
import { refusal } from "../../common/protocol/problem-error.ts";

export interface CopyRecord {
  copy: TableCopy;
  instance: InstanceId;
  /** What was asked for, and the materialization that was then the latest. */
  request: string;
  /** The value is the same while these files have this stamp. */
  origins?: { files: string[]; stamp: string };
}

interface Kept extends CopyRecord {
  size: number;
  usedAt: number;
}

export const copiesFolder = "tables";
/** Its time of change is that of the last look at the copy. */
export const recordFile = "copy.json";

export class Copies {
  private readonly folder: string;
  private readonly limits: typeof copyLimits;
  private readonly kept = new Map<string, Kept>();
  private readonly holds = new Set<{ id: string }>();

  /** Removes whatever is not a whole copy, such as what a killed runner left. */
  constructor(folder: string, limits = copyLimits) {
    this.folder = folder;
    this.limits = limits;
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      try {
        this.read(name);
      } catch {
        this.remove(name);
      }
    }
    this.sweep();
  }

  prepareFolder(): string {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    return this.folder;
  }

  /** Gives `fill` a new folder, which is kept only if it succeeds. */
  async add(fill: (id: string, folder: string) => Promise<CopyRecord>): Promise<TableCopy> {
    const id = randomBytes(16).toString("hex");
    const folder = join(this.prepareFolder(), id);
    mkdirSync(folder, { mode: 0o700 });
    try {
      const record = await fill(id, folder);
      writeFileSync(join(folder, recordFile), JSON.stringify(record));
      for (const name of readdirSync(folder)) chmodSync(join(folder, name), 0o600);
      admitSize(record.copy.asset, this.read(id).size, this.limits);
      this.use(id);
      this.sweep();
      return record.copy;
    } catch (error) {
      this.remove(id);
      throw error;
    }
  }

  /** Counts as a look at it, which makes it the last to be removed. */
  use(id: string): TableCopy {
    const kept = this.kept.get(id);
    const file = join(this.folder, id, recordFile);
    if (!kept || !existsSync(file)) throw refusal("copy-gone");
    kept.usedAt = Date.now();
    this.touch(id);
    return kept.copy;
  }

  /** No limit removes it until the hold is ended, for a copy that cannot be made again. */
  hold(id: string): () => void {
    const hold = { id };
    this.holds.add(hold);
    return () => this.holds.delete(hold);
  }

  /** Whether what is held leaves room for as much again. */
  get hasRoomToHold(): boolean {
    return 2 * this.sizeOf(this.held()) <= this.limits.totalSize;
  }

  /** As Python prints it. Tables of a library, and very long values, have none. */
  textOf({ id }: TableCopy): string | undefined {
    const file = join(this.folder, id, "value.txt");
    return existsSync(file) ? readFileSync(file, "utf8") : undefined;
  }

  find(matches: (record: CopyRecord) => boolean): TableCopy[] {
    return [...this.kept.values()]
      .filter((kept) => matches(kept) && existsSync(join(this.folder, kept.copy.id, recordFile)))
      .map(({ copy }) => copy);
  }

  remove(id: string): void {
    this.kept.delete(id);
    try {
      rmSync(join(this.folder, id), { recursive: true, force: true, maxRetries: 2 });
    } catch {
      // Windows keeps a file that is being read. The next runner removes what is left.
    }
  }

  sweep(): void {
    const oldest = Date.now() - this.limits.ageHours * 3_600_000;
    const held = this.held();
    // The runners of other projects know nothing of holds.
    for (const { id } of this.find(({ copy }) => held.has(copy.id))) this.touch(id);
    let total = this.sizeOf(held);
    for (const { copy, size, usedAt } of [...this.kept.values()].sort(
      (a, b) => b.usedAt - a.usedAt,
    )) {
      if (held.has(copy.id)) continue;
      total += size;
      if (usedAt < oldest || total > this.limits.totalSize) this.remove(copy.id);
    }
  }

  private touch(id: string): void {
    utimesSync(join(this.folder, id, recordFile), new Date(), new Date());
  }

  private held(): Set<string> {
    return new Set([...this.holds].map(({ id }) => id));
  }

  private sizeOf(ids: Set<string>): number {
    return [...ids].reduce((sum, id) => sum + (this.kept.get(id)?.size ?? 0), 0);
  }

  private read(id: string): Kept {
    const folder = join(this.folder, id);
    const file = join(folder, recordFile);
    const record = JSON.parse(readFileSync(file, "utf8")) as CopyRecord;
    if (record.copy.id !== id) throw new Error(`${file} is of another copy.`);
    const size = readdirSync(folder).reduce((sum, it) => sum + statSync(join(folder, it)).size, 0);
    const kept = { ...record, size, usedAt: statSync(file).mtimeMs };
    this.kept.set(id, kept);
    return kept;
  }
}

export function admitSize(asset: string, size: number, limits = copyLimits): void {
  if (size > limits.size)
    throw refusal("copy-too-large", { asset, limit: `${limits.size / 1e9} GB` });
}
