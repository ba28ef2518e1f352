/** The rows of one kind. A changed cell shows its old and its new value. */
import { useMemo, useState, type ReactNode } from "react";
import { spreadsheetText, visibleLine } from "../../common/model/cell-text.ts";
import { fromFirstDifference } from "../../common/model/comparison-words.ts";
import {
  cellsOf,
  columnsToShow,
  type PlacedColumn,
  type DifferingRow,
  type RowKind,
  type TableDifference,
} from "../../common/model/comparison.ts";
import { counted } from "../../common/model/counted.ts";
import type { Cell } from "../../common/model/table-copy.ts";
import { maxRowsPerPage } from "../../common/protocol/comparisons.ts";
import { extension } from "../extension-link/connection.ts";
import { CellValue } from "../parts/data-grid/cell-value.tsx";
import { DataGrid } from "../parts/data-grid/data-grid.tsx";
import { clamp, type Area } from "../parts/data-grid/geometry.ts";
import { Banner, Loading } from "../parts/notice.tsx";
import { Checkbox } from "../toolkit.tsx";
import { readRows, useRows, type Address } from "./reading.ts";

const letterWidth = 7.3;
const maxLetters = 36;

export function RowGrid(props: {
  address: Address;
  table: TableDifference;
  kind: RowKind;
}): ReactNode {
  const { address, table, kind } = props;
  const [inView, setInView] = useState({ top: 0, bottom: 0, left: 0, right: 0 });
  const [isWhole, setWhole] = useState(false);
  const [note, setNote] = useState("");
  const { first, error, rowAt } = useRows(address, kind, inView);
  const shown = useMemo(() => columnsToShow(table, kind, isWhole), [table, kind, isWhole]);
  const columns = useMemo(
    () => shown.map((it) => ({ width: widthOf(it, first ?? []), isNumeric: it.kind === "number" })),
    [shown, first],
  );
  const hasUnchanged =
    kind === "changed" && columnsToShow(table, kind).length < table.columns.length;

  async function copy({ top, bottom, left, right }: Area, withNames: boolean): Promise<string> {
    const limit = bottom - top + 1;
    if (limit > maxRowsPerPage)
      return `Nothing was copied: the limit is ${counted(maxRowsPerPage, "row")}.`;
    const rows = await readRows(address, { kind, offset: top, limit });
    const chosen = shown.slice(left, right + 1);
    await extension.copyText(asSpreadsheet(chosen, rows, kind, withNames));
    return `Copied ${counted(limit, "row")}`;
  }

  if (error) return <Banner tone="bad">{error.message}</Banner>;
  if (!first) return <Loading>Reading the rows…</Loading>;
  return (
    <div className="differing-rows" data-change={kind}>
      <DataGrid
        key={String(isWhole)}
        label={`Rows that were ${kind}`}
        rows={table.rows[kind]}
        columns={columns}
        headHeight={42}
        labelLength={String(table.rows[kind]).length}
        rowLabel={(row) => row + 1}
        onView={setInView}
        onCopy={(area, withNames) =>
          void copy(area, withNames).then(setNote, (failure: unknown) =>
            setNote(`Nothing was copied. ${(failure as Error).message}`),
          )
        }
        head={(at) => shown[at] && <Head column={shown[at]} {...{ table, kind }} />}
        cell={({ row, column }) => {
          const [found, described] = [rowAt(row), shown[column]];
          return found && described && <Change row={found} column={described} />;
        }}
      />
      <footer className="toolbar">
        {hasUnchanged && (
          <Checkbox label="Show unchanged columns" value={isWhole} onChange={setWhole} />
        )}
        <span className="spacer" />
        <span className="muted" role="status">
          {note}
        </span>
      </footer>
    </div>
  );
}

function Head(props: { column: PlacedColumn; table: TableDifference; kind: RowKind }): ReactNode {
  const { name, before, after, changed } = props.column;
  const type = props.kind === "removed" ? before : (after ?? "removed");
  const count =
    props.kind === "changed" && changed > 0 && `${changed.toLocaleString("en")} changed`;
  return (
    <span title={`${name}: ${type}`}>
      <b>{visibleLine(name)}</b>
      <small>{props.table.key.includes(name) ? "key" : count || type}</small>
    </span>
  );
}

function Change({ row, column }: { row: DifferingRow; column: PlacedColumn }): ReactNode {
  const cells = cellsOf(row, column);
  const [one = null, other] = fromFirstDifference(cells, maxLetters);
  const shown = (cell: Cell): ReactNode => <CellValue cell={cell} kind={column.kind} />;
  if (other === undefined)
    return <span title={cells[0] ?? undefined}>{shown(cells[0] ?? null)}</span>;
  return (
    <>
      <del title={cells[0] ?? undefined}>{shown(one)}</del> <span className="muted">→</span>{" "}
      <ins title={cells[1] ?? undefined}>{shown(other)}</ins>
    </>
  );
}

function widthOf(column: PlacedColumn, rows: DifferingRow[]): number {
  const lengths = rows.map((row) =>
    cellsOf(row, column)
      .map((cell) => Math.min(maxLetters, cell?.length ?? 6))
      .reduce((old, current) => old + current + 6),
  );
  const letters = Math.max(column.name.length, `${column.changed} changed`.length + 1, ...lengths);
  return Math.ceil(clamp(letters, 8, 2 * maxLetters + 6) * letterWidth) + 24;
}

/** A column with changes becomes two. */
function asSpreadsheet(
  columns: PlacedColumn[],
  rows: DifferingRow[],
  kind: RowKind,
  withNames: boolean,
): string {
  const isDouble = ({ changed }: PlacedColumn): boolean => kind === "changed" && changed > 0;
  const heads = columns.flatMap((it) =>
    isDouble(it) ? [{ ...it, name: `${it.name} (old)` }, it] : it,
  );
  const fields = rows.map((row) =>
    columns.flatMap((it) =>
      isDouble(it)
        ? [row.before?.[it.place] ?? null, row.after?.[it.place] ?? null]
        : cellsOf(row, it),
    ),
  );
  return spreadsheetText(heads, fields, { withNames });
}
