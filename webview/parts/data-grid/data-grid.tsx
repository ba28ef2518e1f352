/**
 * A grid of any number of rows and columns, with a selection that the keyboard and the mouse move.
 * It draws only the cells in view, and holds no data: `onView` says which cells are wanted.
 */
import {
  useEffect,
  useEffectEvent,
  useId,
  useImperativeHandle,
  useMemo,
  useState,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  type Ref,
} from "react";
import { useSize } from "../use-size.ts";
import {
  areaBetween,
  clamp,
  columnAt,
  edgesOf,
  holds,
  moved,
  range,
  revealing,
  rowHeight,
  type Area,
  type Place,
} from "./geometry.ts";
import { useScroll } from "./use-scroll.ts";

export interface GridColumn {
  /** In pixels, until the user changes it. */
  width: number;
  isNumeric?: boolean;
  sorted?: "ascending" | "descending";
}

/** `active` is the cell that has the focus, and `anchor` the opposite corner. */
export interface GridSelection {
  active: Place;
  anchor: Place;
}

export interface GridHandle {
  /** Selects the cell, and scrolls to it. */
  goTo(place: Partial<Place>, options?: { focus: boolean }): void;
  toTop(): void;
}

export interface GridProps {
  label: string;
  rows: number;
  columns: GridColumn[];
  headHeight: number;
  /** The digits that the longest row label needs. */
  labelLength: number;
  /** Over the row labels. */
  corner?: string;
  head: (column: number) => ReactNode;
  rowLabel: (row: number) => ReactNode;
  /** Undefined while it is on its way. */
  cell: (place: Place) => ReactNode;
  onView: (area: Area) => void;
  onSelect?: (active: Place, area: Area) => void;
  /** Enter or a double click. `adds` is true with Shift. */
  onOpen?: (place: Place, adds: boolean) => void;
  onCopy: (area: Area, withNames: boolean) => void;
  ref?: Ref<GridHandle>;
}

const narrowest = 48;
const resizeStep = 24;
const start = { row: 0, column: 0 };

export function DataGrid({ ref, ...props }: GridProps): ReactNode {
  const { rows, columns, headHeight, onView, onSelect } = props;
  const id = useId();
  const [element, setElement] = useState<HTMLDivElement | null>(null);
  const [resized, setResized] = useState<Record<number, number>>({});
  const [chosen, setChosen] = useState<GridSelection>({ active: start, anchor: start });

  const widths = useMemo(
    () => columns.map((it, at) => resized[at] ?? it.width),
    [columns, resized],
  );
  const edges = useMemo(() => edgesOf(widths), [widths]);
  const labelWidth = 20 + 8 * Math.max(2, props.labelLength);
  const size = useSize(element);
  const room = { x: size.width - labelWidth, y: size.height - headHeight };
  const scroll = useScroll(element, headHeight + rows * rowHeight, size.height);

  const top = Math.floor(scroll.top / rowHeight);
  const bottom = Math.min(rows - 1, Math.floor((scroll.top + room.y) / rowHeight));
  const [left, right] = [columnAt(edges, scroll.left), columnAt(edges, scroll.left + room.x)];
  useEffect(() => onView({ top, bottom, left, right }), [onView, top, bottom, left, right]);

  const { active, area } = useMemo(() => {
    const inside = ({ row, column }: Place): Place => ({
      row: Math.min(row, rows - 1),
      column: Math.min(column, columns.length - 1),
    });
    const focused = inside(chosen.active);
    return { active: focused, area: areaBetween(inside(chosen.anchor), focused, rows) };
  }, [chosen, rows, columns.length]);
  useEffect(() => onSelect?.(active, area), [onSelect, active, area]);

  function select(to: Place, extend = false): void {
    setChosen({ active: to, anchor: extend ? chosen.anchor : to });
    const [y, x] = [to.row * rowHeight, edges[to.column] ?? 0];
    scroll.scrollTo({
      top: to.row < 0 ? undefined : revealing(scroll.top, room.y, y, y + rowHeight),
      left: revealing(scroll.left, room.x, x, edges[to.column + 1] ?? x),
    });
  }
  // A panel that opens beside the grid must not cover the column that it is about.
  const keepInView = useEffectEvent(() => {
    const x = edges[active.column] ?? 0;
    const wasInView = x >= scroll.left && x < scroll.left + innerWidth;
    if (wasInView && room.x > 0)
      scroll.scrollTo({ left: revealing(scroll.left, room.x, x, edges[active.column + 1] ?? x) });
  });
  useEffect(() => keepInView(), [room.x]);
  useImperativeHandle(ref, () => ({
    goTo: ({ row = active.row, column = active.column }, options) => {
      select({ row: clamp(row, -1, rows - 1), column });
      if (options?.focus) element?.focus();
    },
    toTop: () => select({ ...active, row: Math.min(0, chosen.active.row) }),
  }));

  const resize = (column: number, width: number): void =>
    setResized((before) => ({ ...before, [column]: Math.max(narrowest, width) }));

  function onKeyDown(event: KeyboardEvent): void {
    const { key, shiftKey, altKey } = event;
    const isCommand = event.ctrlKey || event.metaKey;
    const page = Math.max(1, Math.floor(room.y / rowHeight) - 1);
    const to = moved(active, key, isCommand, { rows, columns: columns.length, page });
    const last = columns.length - 1;
    if (altKey && shiftKey && (key === "ArrowLeft" || key === "ArrowRight")) {
      const width = widths[active.column] ?? 0;
      resize(active.column, width + (key === "ArrowLeft" ? -resizeStep : resizeStep));
    } else if (altKey || (isCommand && key.startsWith("Page"))) return;
    else if (to)
      select(shiftKey && active.row >= 0 ? { ...to, row: Math.max(0, to.row) } : to, shiftKey);
    else if (key === "Enter") props.onOpen?.(active, shiftKey);
    else if (key === "Escape") setChosen({ active, anchor: active });
    else if (isCommand && key.toLowerCase() === "a")
      setChosen({ active: { row: -1, column: 0 }, anchor: { row: -1, column: last } });
    else if (isCommand && key.toLowerCase() === "c") props.onCopy(area, active.row < 0);
    else return;
    // The editor would act on the key too.
    event.preventDefault();
    event.stopPropagation();
  }

  /** A drag selects, and scrolls as it passes an edge. */
  function onPointer(event: PointerEvent<HTMLElement>): void {
    const stage = event.currentTarget;
    const isDown = event.type === "pointerdown";
    if (!element || (isDown ? event.button !== 0 : !stage.hasPointerCapture(event.pointerId)))
      return;
    const box = element.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left - labelWidth, event.clientY - box.top - headHeight];
    const isInHead = isDown ? y < 0 : chosen.anchor.row < 0;
    const row = isInHead ? -1 : clamp(Math.floor((y + scroll.top) / rowHeight), 0, rows - 1);
    const extend = !isDown || event.shiftKey;
    if (isDown && !isInHead) stage.setPointerCapture(event.pointerId);
    if (x < 0 && (isDown || area.right - area.left === columns.length - 1)) {
      const anchor = { row: extend ? chosen.anchor.row : row, column: columns.length - 1 };
      setChosen({ active: { row, column: 0 }, anchor });
    } else select({ row, column: columnAt(edges, x + scroll.left) }, extend);
  }

  const shown = range(left, right);
  const idOf = ({ row, column }: Place): string => `${id}${row}:${column}`;
  const common = (place: Place): object => ({
    id: idOf(place),
    "aria-colindex": place.column + 2,
    "data-active": place.row === active.row && place.column === active.column,
    "data-numeric": columns[place.column]?.isNumeric,
    style: { left: labelWidth + (edges[place.column] ?? 0), width: widths[place.column] },
  });
  const isActiveDrawn = holds({ top: active.row < 0 ? -1 : top, bottom, left, right }, active);

  return (
    <div
      ref={setElement}
      className="data-grid"
      role="grid"
      tabIndex={0}
      aria-label={props.label}
      aria-readonly
      aria-multiselectable
      aria-rowcount={rows + 1}
      aria-colcount={columns.length + 1}
      aria-activedescendant={isActiveDrawn ? idOf(active) : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: scroll.canvasHeight, width: labelWidth + (edges.at(-1) ?? 0) }}>
        <div
          className="data-grid-stage"
          style={{ height: Math.min(size.height, scroll.canvasHeight) }}
          onPointerDown={onPointer}
          onPointerMove={onPointer}
          onDoubleClick={() => active.row >= 0 && props.onOpen?.(active, false)}
        >
          <div
            role="row"
            aria-rowindex={1}
            className="data-grid-head"
            style={{ height: headHeight }}
          >
            <div
              role="columnheader"
              aria-label={props.corner ?? "Row"}
              className="data-grid-label"
              style={{ width: labelWidth }}
            >
              {props.corner}
            </div>
            {shown.map((column) => (
              <div
                key={column}
                role="columnheader"
                aria-sort={columns[column]?.sorted}
                {...common({ row: -1, column })}
              >
                {props.head(column)}
                <Resizer width={widths[column] ?? 0} onResize={(width) => resize(column, width)} />
              </div>
            ))}
          </div>
          {range(top, bottom).map((row) => (
            <div
              key={row}
              role="row"
              aria-rowindex={row + 2}
              style={{ top: headHeight + row * rowHeight - scroll.top, height: rowHeight }}
            >
              <div role="rowheader" className="data-grid-label" style={{ width: labelWidth }}>
                {props.rowLabel(row)}
              </div>
              {shown.map((column) => {
                const content = props.cell({ row, column });
                return (
                  <div
                    key={column}
                    role="gridcell"
                    aria-selected={holds(area, { row, column })}
                    aria-busy={content === undefined}
                    {...common({ row, column })}
                  >
                    {content}
                  </div>
                );
              })}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

function Resizer(props: { width: number; onResize: (width: number) => void }): ReactNode {
  const [grip, setGrip] = useState(0);
  return (
    <div
      className="data-grid-resizer"
      aria-hidden
      onPointerDown={(event) => {
        event.stopPropagation();
        event.currentTarget.setPointerCapture(event.pointerId);
        setGrip(event.clientX - props.width);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (currentTarget.hasPointerCapture(pointerId)) props.onResize(clientX - grip);
      }}
    />
  );
}
