import { useVirtualizer } from "@tanstack/react-virtual";
import { useMemo, useRef, type ReactNode } from "react";
import type { Table } from "../../common/model/metadata.ts";

const rowHeight = 24;
const maxColumnLetters = 48;

/** A table of text with its column types. Only the rows on screen are drawn. */
export function Grid({ table, label }: { table: Table; label: string }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const columns = useMemo(() => describeColumns(table), [table]);
  const rows = useVirtualizer({
    count: table.rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 10,
  });
  const widths = [String(table.rows.length).length, ...columns.map(({ letters }) => letters)];
  const gridTemplateColumns = widths.map((letters) => `calc(${letters}ch + 22px)`).join(" ");
  return (
    <div
      ref={scroller}
      className="grid"
      role="table"
      aria-label={label}
      aria-rowcount={table.rows.length + 1}
      tabIndex={0}
    >
      <div role="row" className="grid-head" style={{ gridTemplateColumns }}>
        <span role="columnheader" aria-label="Row" />
        {columns.map(({ name, type, numeric }, column) => (
          <span key={column} role="columnheader" title={`${name}: ${type}`} data-numeric={numeric}>
            {name}
            <small>{type}</small>
          </span>
        ))}
      </div>
      <div role="rowgroup" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            role="row"
            aria-rowindex={index + 2}
            style={{ gridTemplateColumns, top: start, height: rowHeight }}
          >
            <span role="rowheader">{index + 1}</span>
            {table.rows[index]?.map((cell, column) => (
              <span
                key={column}
                role="cell"
                title={cell ?? undefined}
                data-numeric={columns[column]?.numeric}
              >
                {cell ?? <i className="muted">null</i>}
              </span>
            ))}
          </div>
        ))}
      </div>
      {table.rows.length === 0 && <p className="grid-empty muted">No rows</p>}
    </div>
  );
}

function describeColumns({
  columns,
  rows,
}: Table): (Table["columns"][number] & { letters: number; numeric: boolean })[] {
  return columns.map((column, position) => {
    const cells = rows.flatMap((row) => row[position] ?? []);
    const longest = [column.name, column.type, "null", ...cells].reduce(
      (most, text) => Math.max(most, text.length),
      0,
    );
    const numeric =
      cells.length > 0 && cells.every((cell) => cell !== "" && !Number.isNaN(Number(cell)));
    return { ...column, letters: Math.min(maxColumnLetters, longest), numeric };
  });
}
