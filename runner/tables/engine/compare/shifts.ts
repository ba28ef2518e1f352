/** How each column's nulls, distinct values and range have moved. */
import type { ColumnShift, Spread } from "../../../../common/model/comparison.ts";
import type { Cell } from "../../../../common/model/table-copy.ts";
import { Parameters } from "../database.ts";
import { isFloat, textOf } from "../sql.ts";
import { familyOf } from "./comparable.ts";
import type { Column, SideName, Sides } from "./sides.ts";

export async function shiftsOf(sides: Sides, columns: Column[]): Promise<ColumnShift[]> {
  const shifts: ColumnShift[] = [];
  // One column at a time, so that only one's distinct values are in memory.
  for (const column of columns) {
    const [before, after] = await Promise.all([
      spreadOf(sides, column, "before"),
      spreadOf(sides, column, "after"),
    ]);
    if (JSON.stringify(before) !== JSON.stringify(after))
      shifts.push({ name: column.name, before, after });
  }
  return shifts;
}

async function spreadOf(sides: Sides, column: Column, name: SideName): Promise<Spread | undefined> {
  const own = column[name];
  if (!own) return undefined;
  const parameters = new Parameters();
  const ranged = isFloat(own.described) ? "nullif(value, 'nan')" : "value";
  const [least, most] = ["min", "max"].map((end) =>
    familyOf(own.type) ? textOf(own.described, `${end}(${ranged})`, parameters) : "null",
  );
  const [filled, distinct, min, max] = await sides.database.row<[bigint, bigint, Cell, Cell]>(
    `select count(value), count(distinct value), ${least}, ${most}
     from (select ${own.sql} as value from ${sides[name].stored})`,
    parameters,
  );
  const range = min !== null && max !== null && { min: plain(min), max: plain(max) };
  return { nulls: sides[name].rows - Number(filled), distinct: Number(distinct), ...range };
}

/** A range from 3 has not moved if it is now from 3.0. */
function plain(bound: string): string {
  return /^-?\d*\.\d+$/.test(bound) ? bound.replace(/\.?0*$/, "") || "0" : bound;
}
