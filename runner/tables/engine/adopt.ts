/** Makes `table.parquet` of what was put into a new copy's folder, and describes it. */
import { renameSync, rmSync } from "node:fs";
import {
  copyLimits,
  type ColumnKind,
  type CopyColumn,
  type NamedColumn,
} from "../../../common/model/table-copy.ts";
import type { Argument } from "../../../common/protocol/contract.ts";
import { refusal } from "../../../common/protocol/problem-error.ts";
import type { EngineCalls, Shape } from "../contract.ts";
import { convertUserCsv, convertWorkerCsv } from "./csv.ts";
import { Parameters, type Database } from "./database.ts";
import { fileOf, fixedOffset, storedNames } from "./sql.ts";

type Request = Argument<EngineCalls["adopt"]>;
type Head = Omit<NamedColumn, "type"> & { type?: string };

export async function adopt(database: Database, request: Request): Promise<Shape> {
  const { id, source, asset } = request;
  const shape = await convert(database, request)
    .then((heads) => describe(database, id, heads))
    .catch((error: unknown) => {
      const [first = ""] = (error as Error).message.split("\n");
      const cause = first
        .replace(/^[\w ]+ Error: /, "")
        .replace(new RegExp(`${id}/[\\w.]+`), source);
      throw refusal("table-unreadable", { source, cause });
    });
  if (shape.rows * shape.columns.length > copyLimits.cells)
    throw refusal("copy-too-many-cells", { asset, limit: copyLimits.cells.toLocaleString("en") });
  return shape;
}

async function convert(database: Database, request: Request): Promise<Head[]> {
  switch (request.kind) {
    case "worker":
      if (request.csvTypes) await convertWorkerCsv(database, request.id, request.csvTypes);
      return request.columns;
    case "csv":
      return (await convertUserCsv(database, request.id)).map((name) => ({ name }));
    case "parquet-folder":
      await mergeParquetFolder(database, request.id);
      return convert(database, { ...request, kind: "parquet" });
    case "parquet":
      return (await adoptParquet(database, request.id)).map((name) => ({ name }));
  }
}

/** A folder such as `zip=00123` becomes a column, of text so that no value changes. */
async function mergeParquetFolder(database: Database, id: string): Promise<void> {
  const [source, merged] = [fileOf(id, "source"), fileOf(id, "merged.parquet")];
  const options = "union_by_name = true, hive_types_autocast = false";
  await database.query(`copy (from read_parquet('${source}/**', ${options})) to '${merged}'`);
  rmSync(source, { recursive: true });
  renameSync(merged, source);
}

/** The file serves as it is, unless a column of its own hides DuckDB's row numbers. */
async function adoptParquet(database: Database, id: string): Promise<string[]> {
  const source = fileOf(id, "source");
  const fields = await database.query<[string, bigint | null]>(
    `select name, num_children from parquet_schema('${source}')`,
  );
  const names: string[] = [];
  let nested = 0;
  for (const [name, children] of fields.slice(1)) {
    if (nested === 0) names.push(name);
    else nested -= 1;
    nested += Number(children);
  }
  if (names.some((name) => name.toLowerCase() === "file_row_number")) {
    const renamed = `read_parquet('${source}') as stored(${storedNames(names.length).join(", ")})`;
    await database.query(`copy (from ${renamed}) to '${fileOf(id)}'`);
    rmSync(source);
  } else renameSync(source, fileOf(id));
  return names;
}

async function describe(database: Database, id: string, heads: Head[]): Promise<Shape> {
  if (heads.length === 0) return { columns: [], rows: 0 };
  const types = await database.query<[string, string]>(`describe from '${fileOf(id)}'`);
  const [rows] = await database.row<[bigint]>(`select count(*) from '${fileOf(id)}'`);
  const columns = heads.map(async (head, position): Promise<CopyColumn> => {
    const stored = types[position]?.[1] ?? "";
    const zone = head.zone && (await isKnownZone(database, head.zone)) ? head.zone : undefined;
    const kind = head.unit ? "duration" : kindOf(stored);
    return { ...head, type: head.type ?? stored, zone, stored, kind };
  });
  return { columns: await Promise.all(columns), rows: Number(rows) };
}

/** Moments in any other zone are shown in UTC. */
async function isKnownZone(database: Database, zone: string): Promise<boolean> {
  if (fixedOffset(zone) !== undefined) return true;
  const parameters = new Parameters();
  return database.query(`select timezone(${parameters.add(zone)}, now())`, parameters).then(
    () => true,
    () => false,
  );
}

function kindOf(stored: string): ColumnKind {
  if (/^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\([\d,]+\))$/.test(stored))
    return "number";
  if (/^(DATE|TIMESTAMP[A-Z_ ]*)$/.test(stored)) return "time";
  if (stored === "BOOLEAN") return "boolean";
  return stored === "VARCHAR" ? "text" : "other";
}
