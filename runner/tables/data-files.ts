/** Brings a file of the user's into a copy's folder, since DuckDB may read nothing outside it. */
import { constants, createReadStream, createWriteStream, statSync } from "node:fs";
import { chmod, copyFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { admitSize } from "./copies.ts";

export type FileFormat = "parquet" | "csv" | "json";

const endings: [RegExp, FileFormat][] = [
  [/\.(parquet|pq)$/i, "parquet"],
  [/\.(csv|tsv)(\.gz)?$/i, "csv"],
  [/\.(json|jsonl|ndjson)(\.gz)?$/i, "json"],
];

/** Undefined for what is not a data file, or is not there. */
export function formatOf(path: string): FileFormat | undefined {
  const format = endings.find(([ending]) => ending.test(path))?.[1];
  return format && statSync(path, { throwIfNoEntry: false })?.isFile() ? format : undefined;
}

export async function bringFile(asset: string, path: string, folder: string): Promise<void> {
  const target = join(folder, "source");
  admitSize(asset, statSync(path).size);
  if (!/\.gz$/i.test(path)) {
    await copyFile(path, target, constants.COPYFILE_FICLONE);
    return chmod(target, 0o600);
  }
  await pipeline(
    createReadStream(path),
    createGunzip(),
    async function* (chunks: AsyncIterable<Buffer>) {
      let size = 0;
      for await (const chunk of chunks) {
        admitSize(asset, (size += chunk.length));
        yield chunk;
      }
    },
    createWriteStream(target, { mode: 0o600 }),
  );
}
