/** Finds the columns that two copies store alike, byte for byte. Those need not be decoded. */
import { open, type FileHandle } from "node:fs/promises";
import type { SharedColumn, Side, Sides } from "./sides.ts";

const blockBytes = 1 << 20;

interface StoredColumn {
  /** All that is needed to read its bytes: its type, and each chunk's rows, codec and size. */
  layout: string;
  chunks: { start: number; size: number }[];
}

export async function storedAlike(sides: Sides): Promise<Set<SharedColumn>> {
  const alike = new Set<SharedColumn>();
  const { before, after } = sides;
  if (before.rows !== after.rows) return alike;
  const [old, current] = await Promise.all([columnsOf(sides, before), columnsOf(sides, after)]);
  const blocks = [Buffer.allocUnsafe(blockBytes), Buffer.allocUnsafe(blockBytes)] as const;
  const oldFile = await open(before.file);
  const newFile = await open(after.file).catch(async (error: unknown) => {
    await oldFile.close();
    throw error;
  });

  async function haveEqualBytes(one: StoredColumn, other: StoredColumn): Promise<boolean> {
    for (const [at, { start, size }] of one.chunks.entries()) {
      for (let done = 0; done < size; done += blockBytes) {
        const read = async (file: FileHandle, block: Buffer, from: number): Promise<Buffer> => {
          const length = Math.min(blockBytes, size - done);
          return block.subarray(0, (await file.read(block, 0, length, from + done)).bytesRead);
        };
        const [left, right] = await Promise.all([
          read(oldFile, blocks[0], start),
          read(newFile, blocks[1], other.chunks[at]?.start ?? 0),
        ]);
        if (!left.equals(right)) return false;
      }
    }
    return true;
  }

  try {
    for (const column of sides.shared) {
      const [one, other] = [old[column.before.place], current[column.after.place]];
      if (!one || one.layout !== other?.layout) continue;
      if (column.before.described.unit !== column.after.described.unit) continue;
      if (await haveEqualBytes(one, other)) alike.add(column);
    }
  } finally {
    await Promise.all([oldFile.close(), newFile.close()]);
  }
  return alike;
}

/** By place, as far as the first nested column, after which Parquet counts the columns otherwise. */
async function columnsOf({ database }: Sides, { file }: Side): Promise<StoredColumn[]> {
  const [, ...fields] = await database.query<[boolean, string]>(
    `select coalesce(num_children, 0) > 0,
       [type, type_length, repetition_type, converted_type, scale::varchar, logical_type]::varchar
     from parquet_schema('${file}')`,
  );
  const nested = fields.findIndex(([isNested]) => isNested);
  const columns = fields
    .slice(0, nested < 0 ? undefined : nested)
    .map(([, layout]): StoredColumn => ({ layout, chunks: [] }));
  const chunks = await database.query<[number, string, number, number]>(
    `select column_id::int, concat_ws(' ', '', num_values, compression, total_compressed_size),
       least(nullif(dictionary_page_offset, 0), data_page_offset)::double, total_compressed_size::double
     from parquet_metadata('${file}') order by row_group_id`,
  );
  for (const [place, layout, start, size] of chunks) {
    const column = columns[place];
    if (!column) continue;
    column.layout += layout;
    column.chunks.push({ start, size });
  }
  return columns;
}
