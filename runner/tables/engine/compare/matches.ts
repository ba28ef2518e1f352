/** Makes a table of the rows in which two copies differ, counts them, and reads their cells. */
import type {
  DifferingRow,
  RowKind,
  TableDifference,
} from "../../../../common/model/comparison.ts";
import type { Cell } from "../../../../common/model/table-copy.ts";
import { Parameters } from "../database.ts";
import { textOf } from "../sql.ts";
import { isUnique, type Keyed } from "./guess-key.ts";
import { matchInOrder } from "./match-in-order.ts";
import { matchAsMultiset, matchByUniqueKey } from "./match-rows.ts";
import { overlapOf } from "./overlap.ts";
import { countsOf, type SideName, type Sides } from "./sides.ts";

const maxCellLength = 2_000;
// Rows that are out of step are read twice.
const minShareInStep = 0.6;

const conditions: Record<RowKind, string> = {
  added: "before is null",
  removed: "after is null",
  changed: "before is not null and after is not null",
};

export async function listMatches(
  sides: Sides,
  table: string,
  { key, overlap }: Keyed,
): Promise<TableDifference> {
  const keyRepeats = !overlap && key.length > 0 && !(await isUnique(sides, key));
  const create = (rows: string): Promise<unknown> =>
    sides.database.query(`create table ${table} as ${rows}`);
  if (key.length === 0 || keyRepeats) await create(matchAsMultiset(sides, key));
  else {
    const { shift, foundAtShift } = overlap ?? (await overlapOf(sides, key));
    if (foundAtShift >= minShareInStep) await matchInOrder(sides, table, key, shift);
    else await create(matchByUniqueKey(sides, key));
  }

  const tallies = [
    conditions.added,
    conditions.removed,
    conditions.changed,
    ...sides.shared.map(({ id }) => `${id} and ${conditions.changed}`),
  ].map((condition) => `count(*) filter (${condition})`);
  const [added = 0, removed = 0, changed = 0, ...cells] = await countsOf(
    sides,
    `select ${tallies.join(", ")} from ${table}`,
  );
  const changedIn = new Map(sides.shared.map(({ name }, at) => [name, cells[at]]));
  return {
    key: key.map(({ name }) => name),
    keyRepeats,
    rows: { before: sides.before.rows, after: sides.after.rows, added, removed, changed },
    columns: sides.columns.map(({ name, before, after }) => ({
      name,
      before: before?.described.type,
      after: after?.described.type,
      kind: (after ?? before)?.described.kind ?? "other",
      changed: changedIn.get(name) ?? 0,
    })),
  };
}

/** In the order of the new table, and removed rows in that of the old one. */
export async function readMatches(
  sides: Sides,
  table: string,
  { kind, offset, limit }: { kind: RowKind; offset: number; limit: number },
): Promise<DifferingRow[]> {
  const matches = await sides.database.query<[bigint | null, bigint | null, ...boolean[]]>(
    `from ${table} where ${conditions[kind]}
     order by ${kind === "removed" ? "before" : "after"} limit ${limit} offset ${offset}`,
  );
  const [before, after] = await Promise.all([
    cellsAt(
      sides,
      "before",
      matches.flatMap(([position]) => position ?? []),
    ),
    cellsAt(
      sides,
      "after",
      matches.flatMap(([, position]) => position ?? []),
    ),
  ]);
  const places = sides.columns.flatMap((it, place) => (it.before && it.after ? place : []));
  return matches.map(([old, current, ...flags]) => ({
    before: before.get(old),
    after: after.get(current),
    changed: kind === "changed" ? places.filter((_, at) => flags[at]) : [],
  }));
}

async function cellsAt(
  sides: Sides,
  name: SideName,
  positions: bigint[],
): Promise<Map<bigint | null, Cell[]>> {
  if (positions.length === 0) return new Map();
  const parameters = new Parameters();
  const texts = sides.columns.map(({ [name]: own }) =>
    own ? `left(${textOf(own.described, own.sql, parameters)}, ${maxCellLength})` : "null",
  );
  const found = await sides.database.query<[bigint, ...Cell[]]>(
    `select position, ${texts.join(", ")} from ${sides[name].stored}
     where position in (${positions.join()})`,
    parameters,
  );
  return new Map(found.map(([position, ...cells]) => [position, cells]));
}
