/** All the rows of a copy, to scroll, sort, filter and copy. */
import { useCallback, useMemo, useRef, useState, type ReactNode } from "react";
import { counted } from "../../common/model/counted.ts";
import type { Cell, TableCopy } from "../../common/model/table-copy.ts";
import type { Filter } from "../../common/model/table-view.ts";
import type { Preview } from "../../common/protocol/tables.ts";
import { CellValue } from "../parts/data-grid/cell-value.tsx";
import { DataGrid, type GridColumn, type GridHandle } from "../parts/data-grid/data-grid.tsx";
import { clamp, type Area, type Place } from "../parts/data-grid/geometry.ts";
import { Banner } from "../parts/notice.tsx";
import { Button, Icon, IconButton, TextField } from "../toolkit.tsx";
import { ColumnHead, headHeight } from "./column-head.tsx";
import { copyArea } from "./copying.ts";
import { Inspector } from "./inspector.tsx";
import { useRows, type View } from "./reading.ts";
import { nextSort } from "./sorting.ts";
import { ViewBar, type Choices } from "./view-bar.tsx";

const corner = { top: 0, bottom: 0, left: 0, right: 0 };
const letterWidth = 7.3;

export function TableViewer(props: {
  root: string;
  preview: Preview;
  choices: Choices;
  onChange: (change: Partial<Choices>) => void;
  onReload: () => void;
}): ReactNode {
  const { root, preview, choices, onChange } = props;
  const { copy, rows: first, labels } = preview;
  const { search, filters, sort } = choices;
  const grid = useRef<GridHandle>(null);
  const [inView, setInView] = useState(corner);
  const [selected, setSelected] = useState({
    active: { row: 0, column: 0 },
    area: corner,
    note: "",
  });
  const [inspects, setInspects] = useState(false);
  const onSelect = useCallback(
    (active: Place, area: Area) => setSelected({ active, area, note: "" }),
    [],
  );

  const searched: Filter[] = search ? [{ test: "contains", value: search }] : [];
  const view: View = { root, copy, sort, filters: [...filters, ...searched] };
  const rows = useRows(view, inView, preview);
  const hasRows = !rows.isPending && !rows.error;

  const widths = useMemo(() => widthsOf(copy, first), [copy, first]);
  const columns = useMemo(
    () =>
      copy.columns.map(({ kind }, at): GridColumn => {
        const order = sort.find(({ column }) => column === at);
        const sorted = order && (order.descending ? "descending" : "ascending");
        return { width: widths[at] ?? 0, isNumeric: kind === "number", sorted };
      }),
    [copy, sort, widths],
  );

  const change = useCallback(
    (changed: Partial<Choices>) => {
      onChange(changed);
      grid.current?.toTop();
    },
    [onChange],
  );
  const onSort = (column: number, adds: boolean): void =>
    change({ sort: nextSort(sort, column, adds) });
  /** A new bound on a column takes the place of the old one. */
  const onFilter = (added: Filter[]): void => {
    const isReplaced = (old: Filter): boolean =>
      added.some(
        ({ column, test, value }) =>
          column === old.column &&
          test === old.test &&
          (value === old.value || /^[<>=]/.test(test)),
      );
    change({ filters: [...filters.filter((old) => !isReplaced(old)), ...added] });
  };
  const onCopy = (area: Area, withNames: boolean): void =>
    void copyArea(view, area, withNames)
      .catch((error: unknown) => `Nothing was copied. ${(error as Error).message}`)
      .then((note) => setSelected((now) => ({ ...now, note })));

  const { active, area, note } = selected;
  return (
    <>
      <ViewBar columns={copy.columns} choices={choices} onChange={change}>
        <RowField onGo={(row) => grid.current?.goTo({ row }, { focus: true })} />
        <IconButton
          icon="copy"
          label="Copy the selection with column names"
          onPress={() => onCopy(area, true)}
        />
        <IconButton
          icon="layout-sidebar-right"
          label="Filter and details"
          pressed={inspects}
          onPress={() => setInspects(!inspects)}
        />
      </ViewBar>
      {rows.error && (
        <Banner tone="bad" action={<Button onPress={props.onReload}>Load again</Button>}>
          {rows.error.message}
        </Banner>
      )}
      <div className="table-viewer">
        <DataGrid
          ref={grid}
          label={`Rows of ${copy.asset}`}
          rows={rows.total}
          labelLength={Math.max(
            String(copy.rows).length,
            copy.hasLabels ? 5 : 0,
            ...labels.map(({ length }) => length),
          )}
          {...{ columns, headHeight, onSelect, onCopy }}
          onView={setInView}
          onOpen={({ row, column }, adds) => (row < 0 ? onSort(column, adds) : setInspects(true))}
          head={(column) => (
            <ColumnHead
              {...{ view, column, hasRows, onFilter }}
              onSort={(adds) => onSort(column, adds)}
              onInspect={() => setInspects(true)}
            />
          )}
          corner={copy.hasLabels ? "index" : undefined}
          rowLabel={rows.label}
          cell={(place) => {
            const [cell, column] = [rows.cell(place), copy.columns[place.column]];
            return cell === undefined
              ? undefined
              : column && <CellValue cell={cell} kind={column.kind} />;
          }}
        />
        {inspects && (
          <Inspector
            {...{ view, hasRows, onFilter }}
            place={active}
            cell={active.row < 0 ? undefined : rows.cell(active)}
            onColumn={(column) => grid.current?.goTo({ column })}
            onClose={() => {
              setInspects(false);
              grid.current?.goTo({}, { focus: true });
            }}
          />
        )}
      </div>
      <footer className="table-foot muted">
        <span role="status">
          {rows.isPending && <Icon name="loading" />}
          {rows.isPending ? "Finding the rows…" : hasRows && describeTotal(view, rows.total)}
        </span>
        <span role="status">{note}</span>
        <span>{describeArea(area)}</span>
      </footer>
    </>
  );
}

function RowField({ onGo }: { onGo: (row: number) => void }): ReactNode {
  const [typed, setTyped] = useState("");
  const number = Number(typed.replaceAll(/[,_ ]/g, ""));
  const isRow = Number.isInteger(number) && number > 0;
  return (
    <div
      className="row-field"
      onKeyDown={({ key }) => key === "Enter" && isRow && onGo(number - 1)}
    >
      <TextField
        label="Go to row"
        placeholder="Go to row"
        value={typed}
        invalid={typed !== "" && !isRow}
        onChange={setTyped}
      />
    </div>
  );
}

function widthsOf({ columns, rows }: TableCopy, first: Cell[][]): number[] {
  const forCounts = `${rows.toLocaleString("en")} distinct`.length;
  return columns.map(({ name }, at) => {
    const letters = Math.max(
      name.length + 5,
      forCounts,
      ...first.map((row) => row[at]?.length ?? 0),
    );
    return Math.ceil(clamp(letters, 14, 44) * letterWidth) + 22;
  });
}

function describeTotal({ copy, filters }: View, total: number): string {
  const all = counted(copy.rows, "row");
  return filters.length > 0 ? `${total.toLocaleString("en")} of ${all}` : all;
}

function describeArea({ top, bottom, left, right }: Area): string {
  const [rows, columns] = [bottom - top + 1, right - left + 1];
  return rows * columns > 1
    ? `${counted(rows, "row")} × ${counted(columns, "column")} selected`
    : "";
}
