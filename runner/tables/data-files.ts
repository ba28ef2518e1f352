/** Brings a file of the user's into a copy's folder, since DuckDB may read nothing outside it. */
import { constants, createReadStream, createWriteStream, readdirSync, statSync } from "node:fs";
import { chmod, copyFile, mkdir } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import type { Materialization } from "../../common/model/asset-status.ts";
import { admitSize } from "./copies.ts";

export type FileFormat = "parquet" | "parquet-folder" | "csv" | "json";

const endings: [RegExp, FileFormat][] = [
  [/\.(parquet|pq)$/i, "parquet"],
  [/\.(csv|tsv)(\.gz)?$/i, "csv"],
  [/\.(json|jsonl|ndjson)(\.gz)?$/i, "json"],
];

export function namedPath(root: string, built: Materialization | undefined): string | undefined {
  const named = built?.metadata.path?.value;
  return typeof named === "string" ? resolve(root, named) : undefined;
}

/** Undefined for what holds no table, or is not there. */
export function formatOf(path: string): FileFormat | undefined {
  const format = endings.find(([ending]) => ending.test(path))?.[1];
  const status = statSync(path, { throwIfNoEntry: false });
  if (status?.isDirectory()) return isDataset(path, format) ? "parquet-folder" : undefined;
  return status?.isFile() ? format : undefined;
}

/** One table, as Spark or `partition_cols` writes it. A Delta table also keeps its deleted rows. */
function isDataset(folder: string, format?: FileFormat): boolean {
  const names = readdirSync(folder);
  const isPart = (name: string): boolean => isHidden(name) || /^part-|=/.test(name);
  if (names.includes("_delta_log") || !(format === "parquet" || names.every(isPart))) return false;
  const { files } = contentsOf(folder);
  return files.length > 0 && files.every((file) => /\.(parquet|pq)$/i.test(basename(file)));
}

function isHidden(name: string): boolean {
  return /^[._]/.test(name);
}

/** Relative to the folder, without what its readers skip. */
function contentsOf(folder: string): { files: string[]; folders: string[] } {
  const contents = { files: [] as string[], folders: [""] };
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (name.split(sep).some(isHidden)) continue;
    contents[statSync(join(folder, name)).isDirectory() ? "folders" : "files"].push(name);
  }
  return contents;
}

/** Gives the files and folders that the rows depend on. */
export async function bringFolder(asset: string, path: string, folder: string): Promise<string[]> {
  const { files, folders } = contentsOf(path);
  admitSize(
    asset,
    files.reduce((sum, name) => sum + statSync(join(path, name)).size, 0),
  );
  for (const name of files) {
    const target = join(folder, "source", name);
    await mkdir(dirname(target), { recursive: true });
    await copyFile(join(path, name), target, constants.COPYFILE_FICLONE);
  }
  return [...folders, ...files].map((name) => join(path, name));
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
