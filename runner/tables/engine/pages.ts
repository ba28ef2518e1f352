/**
 * Reads a stretch of a copy's rows. A sort or a filter is worked out once, as a list of positions.
 * Its rows lie all over the file, so those around a page are gathered together with it.
 */
import type { Cell, TableCopy } from "../../../common/model/table-copy.ts";
import type { Rows, RowsRequest, Sort } from "../../../common/model/table-view.ts";
import type { WithCopy } from "../contract.ts";
import { Parameters, type Database } from "./database.ts";
import { columnAt, conditionOf } from "./filters.ts";
import { RecentTables } from "./recent.ts";
import { isFloat, relationOf, textOf } from "./sql.ts";

type Request = WithCopy<RowsRequest>;

const cellsGathered = 400_000;

export class Pages {
  private readonly database: Database;
  private readonly orders: RecentTables<number>;
  private readonly stretches: RecentTables<unknown>;

  constructor(database: Database) {
    this.database = database;
    this.orders = new RecentTables(database, 3);
    this.stretches = new RecentTables(database, 8);
  }

  async read(request: Request): Promise<Rows> {
    const { copy, offset, limit, sort = [], filters = [] } = request;
    if (sort.length + filters.length === 0)
      return {
        total: copy.rows,
        ...(await this.cells(request, labelledRelation(copy), "position")),
      };

    const view = JSON.stringify([copy.id, sort, filters]);
    const size = Math.ceil(cellsGathered / (copy.columns.length + 1) / 1_000) * 1_000;
    const [from, to] = [
      Math.floor(offset / size) * size,
      Math.ceil((offset + limit) / size) * size,
    ];
    const gather = (order: string, table: string): Promise<unknown> =>
      this.database.query(
        `create table ${table} as from ${labelledRelation(copy)} join (
           select rowid as place, position from ${order} where rowid >= ${from} and rowid < ${to}
         ) using (position)`,
      );
    return this.orders.with(
      view,
      (table) => this.listPositions(request, table),
      (order, total) =>
        this.stretches.with(
          `${view} ${from} ${to}`,
          (table) => gather(order, table),
          async (table) => ({ total, ...(await this.cells(request, table, "place")) }),
        ),
    );
  }

  private async listPositions(request: Request, table: string): Promise<number> {
    const { copy, sort = [], filters = [] } = request;
    const parameters = new Parameters();
    const condition = await conditionOf(this.database, copy, filters, parameters);
    const order = [...sort.map((each) => sortKey(copy, each)), "position"].join(", ");
    const [count] = await this.database.row<[bigint]>(
      `create table ${table} as
       select position from ${relationOf(copy)} where ${condition} order by ${order}`,
      parameters,
    );
    return Number(count);
  }

  private async cells(request: Request, rows: string, place: string): Promise<Omit<Rows, "total">> {
    const { copy, offset, limit, cellLength } = request;
    const parameters = new Parameters();
    const cells = (request.columns ?? [...copy.columns.keys()]).map((position) => {
      const text = textOf(columnAt(copy, position), `c${position}`, parameters);
      // One character more shows that there was more.
      return cellLength === undefined ? text : `left(${text}, ${cellLength + 1})`;
    });
    const label = copy.hasLabels ? `c${copy.columns.length}::VARCHAR` : "(position + 1)::VARCHAR";
    const found = await this.database.query<[bigint, Cell, ...Cell[]]>(
      `select ${["position", label, ...cells].join(", ")} from ${rows}
       where ${place} >= ${offset} and ${place} < ${offset + limit} order by ${place}`,
      parameters,
    );
    return {
      rows: found.map(([, , ...row]) => row.map((cell) => cut(cell, cellLength))),
      positions: found.map(([position]) => Number(position)),
      labels: found.map(([, text]) => text ?? ""),
    };
  }
}

function labelledRelation({ id, columns, hasLabels }: TableCopy): string {
  // The labels are stored as one column more.
  return relationOf({ id, columns: { length: columns.length + Number(hasLabels === true) } });
}

/** Missing values come last in both directions. */
function sortKey(copy: TableCopy, { column, descending }: Sort): string {
  const name = `c${column}`;
  const value = isFloat(columnAt(copy, column)) ? `if(isnan(${name}), null, ${name})` : name;
  return `${value} ${descending ? "desc" : "asc"} nulls last`;
}

function cut(cell: Cell, length = Infinity): Cell {
  if (cell === null || cell.length <= length) return cell;
  const characters = Array.from(cell);
  return characters.length > length ? `${characters.slice(0, length).join("")}…` : cell;
}
