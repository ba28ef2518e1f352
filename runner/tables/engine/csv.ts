/** Turns CSV into Parquet. DuckDB's guesses would round long numbers and drop fields, so none is used. */
import { rmSync, statSync } from "node:fs";
import { appendLine, makeUtf8, readDialect } from "./csv-dialect.ts";
import { typedColumns } from "./csv-types.ts";
import type { Database } from "./database.ts";
import { fileOf, storedNames } from "./sql.ts";

const parquet = "(format parquet, row_group_size 51200)";
/** For a file that is read twice and removed. */
const unpacked =
  "(format parquet, row_group_size 51200, compression uncompressed, dictionary_size_limit 0)";
const spareColumns = 4;
const longestLine = 32_000_000;

function readCsv(file: string, types: string[], options: string): string {
  const columns = types.map((type, position) => `c${position}: '${type}'`).join(", ");
  const line = Math.min(longestLine, statSync(file).size + 1_000);
  return `read_csv('${file}', columns = {${columns}}, auto_detect = false, quote = '"', escape = '"',
    allow_quoted_nulls = false, max_line_size = ${line}, buffer_size = ${2 * line}, ${options})`;
}

export async function convertWorkerCsv(
  database: Database,
  id: string,
  types: string[],
): Promise<void> {
  const file = fileOf(id, "table.csv");
  if (types.length > 0) {
    const rows = readCsv(file, ["TINYINT", ...types], "header = false, new_line = '\\n'");
    await database.query(`copy (select * exclude (c0) from ${rows}) to '${fileOf(id)}' ${parquet}`);
  }
  rmSync(file);
}

/** Gives the names of the columns. Fields beyond the header's get columns with no name. */
export async function convertUserCsv(database: Database, id: string): Promise<string[]> {
  const [file, texts] = [fileOf(id, "source"), fileOf(id, "texts.parquet")];
  await makeUtf8(file);
  const { delimiter, skip, width } = readDialect(file);
  if (width === 0) return [];
  const options = `delim = '${delimiter}', skip = ${skip}, header = false, null_padding = true,
    strict_mode = false, parallel = false`;
  const readTexts = async (room: number): Promise<number> => {
    const rows = readCsv(file, Array<string>(room).fill("VARCHAR"), options);
    return Number(
      (await database.row<[bigint]>(`copy (from ${rows}) to '${texts}' ${unpacked}`))[0],
    );
  };
  // A quote that is never closed swallows the rest of the file, and this line with it.
  appendLine(file, id);

  // Fields past the last column are dropped in silence, so some spare columns must stay empty.
  let [room, used, lines] = [0, width, 0];
  while (used > room - spareColumns) {
    room = Math.max(width + spareColumns, room * 2);
    lines = await readTexts(room);
    const counts = storedNames(room).map((name) => `count(${name})`);
    const filled = await database.row<bigint[]>(
      `select ${counts.slice(width).join(", ")} from '${texts}'`,
    );
    used = width + filled.findLastIndex((count) => count > 0) + 1;
  }
  // With a single column, a blank line is a null.
  if (used === 1) lines = await readTexts(1);

  const names = storedNames(used);
  const lineAt = (line: number): Promise<(string | null)[]> =>
    database.row(`select ${names.join(", ")} from '${texts}' where file_row_number = ${line}`);
  if ((await lineAt(lines - 1))[0] !== id)
    throw new Error(`A quote in row ${lines - 1} is never closed.`);
  const header = await lineAt(0);
  const body = `(from '${texts}' where file_row_number > 0 and file_row_number < ${lines - 1})`;
  const typed = await typedColumns(database, body, names);
  await database.query(
    `copy (select ${typed.join(", ")} from ${body}) to '${fileOf(id)}' ${parquet}`,
  );
  for (const spent of [file, texts]) rmSync(spent);
  return header.map((name) => name ?? "");
}
