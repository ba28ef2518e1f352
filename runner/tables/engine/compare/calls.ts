/** Answers the calls that compare two copies. The last few lists of matches are kept for paging. */
import type { TableDifference } from "../../../../common/model/comparison.ts";
import type { ComparingCalls, CopyPair } from "../../contract.ts";
import type { Database } from "../database.ts";
import { RecentTables } from "../recent.ts";
import { guessKey } from "./guess-key.ts";
import { listMatches, readMatches } from "./matches.ts";
import { shiftsOf } from "./shifts.ts";
import { openSides, type Sides } from "./sides.ts";

export function comparingCalls(database: Database): ComparingCalls {
  const recent = new RecentTables<TableDifference>(database, 50);

  async function withMatches<Result>(
    pair: CopyPair,
    use: (sides: Sides, table: string, difference: TableDifference) => Promise<Result>,
  ): Promise<Result> {
    const sides = await openSides(database, pair);
    const chosen = pair.key?.flatMap((name) => sides.shared.filter((it) => it.name === name));
    const { key, overlap } = chosen ? { key: chosen } : await guessKey(sides);
    return recent.with(
      JSON.stringify([pair.before?.id, pair.after.id, key.map(({ name }) => name)]),
      (table) => listMatches(sides, table, { key, overlap }),
      (table, difference) => use(sides, table, difference),
    );
  }

  return {
    difference: (pair) => withMatches(pair, (_, __, difference) => Promise.resolve(difference)),
    differingRows: (request) =>
      withMatches(request, (sides, table) => readMatches(sides, table, request)),
    columnShifts: (pair) =>
      withMatches(pair, (sides, _, { rows, columns }) => {
        const mayHaveMoved = sides.columns.filter(
          ({ before, after }, at) =>
            !before || !after || rows.added + rows.removed + (columns[at]?.changed ?? 0) > 0,
        );
        return shiftsOf(sides, mayHaveMoved);
      }),
  };
}
