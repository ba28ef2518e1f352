/** A grid of equal cells with fixed headings, of which only the part in view is drawn. */
import {
  useId,
  useLayoutEffect,
  useState,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
} from "react";
import type { Appearance } from "../../common/model/appearance.ts";
import { useSize } from "../parts/use-size.ts";
import { Icon } from "../toolkit.tsx";
import { only, type Span } from "./spans.ts";

export interface Place {
  row: number;
  column: number;
}

interface Heading {
  text: string;
  nested?: boolean;
  chosen?: boolean;
}

interface GridProps {
  label: string;
  rows: Heading[];
  columns: Heading[];
  cell(place: Place): { appearance: Appearance; name: string; chosen: boolean; inspected: boolean };
  /** Is scrolled into view when the grid first appears. */
  start: Place;
  /** These partitions are scrolled into view whenever they change. */
  wanted: { rows?: Span; columns?: Span };
  onOpen(place: Place): void;
  /** Called as a drag or a Shift+arrow goes on, and with `done` at its end. */
  onSweep(from: Place, to: Place, done: boolean): void;
}

const cellSize = 20;
const overscan = 4;
const characterWidth = 7;
const moves: Record<string, [rows: number, columns: number] | undefined> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

export function CellGrid(props: GridProps): ReactNode {
  const { rows, columns } = props;
  const id = useId();
  const [element, setElement] = useState<HTMLElement | null>(null);
  const size = useSize(element);
  const [scroll, setScroll] = useState({ left: 0, top: 0 });
  const [start] = useState(props.start);
  const [cursor, setCursor] = useState(start);
  const [anchor, setAnchor] = useState<Place>();
  const leastSide = lengthOf(rows, Math.max(260, size.width / 4)) + 4;
  // The headings take up the remainder, so that a grid scrolled to either end cuts no column.
  const side = leastSide + (Math.max(0, size.width - leastSide) % cellSize);
  const head = lengthOf(columns, 150);

  const isMeasured = size.width > 0;
  useLayoutEffect(() => {
    if (!element || !isMeasured) return;
    const columnsInView = Math.floor((element.clientWidth - leastSide) / cellSize);
    element.scrollTo(
      (start.column + 3 - columnsInView) * cellSize,
      head + (start.row + 3) * cellSize - element.clientHeight,
    );
  }, [element, isMeasured, start, leastSide, head]);

  const { rows: wantedRows, columns: wantedColumns } = props.wanted;
  useLayoutEffect(() => {
    element?.scrollTo({
      left:
        wantedColumns && revealing(element.scrollLeft, wantedColumns, element.clientWidth - side),
      top: wantedRows && revealing(element.scrollTop, wantedRows, element.clientHeight - head),
    });
  }, [element, wantedRows, wantedColumns, side, head]);

  const within = ({ row, column }: Place): Place => ({
    row: Math.max(0, Math.min(rows.length - 1, row)),
    column: Math.max(0, Math.min(columns.length - 1, column)),
  });
  const moveTo = (place: Place): void => {
    setCursor(place);
    if (!element) return;
    element.scrollTo(
      revealing(element.scrollLeft, only(place.column), element.clientWidth - side),
      revealing(element.scrollTop, only(place.row), element.clientHeight - head),
    );
  };
  const placeOf = ({ currentTarget, clientX, clientY }: PointerEvent): Place => {
    const { left, top } = currentTarget.getBoundingClientRect();
    return within({
      row: Math.floor((clientY - top - head) / cellSize),
      column: Math.floor((clientX - left - side) / cellSize),
    });
  };

  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0 || !(event.target as Element).closest('[role="gridcell"]')) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setAnchor(event.shiftKey ? cursor : placeOf(event));
    setCursor(placeOf(event));
  };
  const onPointerMove = (event: PointerEvent): void => {
    const place = placeOf(event);
    if (!anchor || event.buttons === 0 || isSame(place, cursor)) return;
    moveTo(place);
    props.onSweep(anchor, place, false);
  };
  const endSweep = (end: Place): void => {
    if (anchor && !isSame(anchor, end)) props.onSweep(anchor, end, true);
    setAnchor(undefined);
  };
  // After a quick drag, the last move may not have been drawn, so the cursor is not to be trusted.
  const onPointerUp = (event: PointerEvent): void => {
    if (anchor && isSame(anchor, placeOf(event))) props.onOpen(anchor);
    endSweep(placeOf(event));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = moves[event.key];
    if (!move && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!move) return props.onOpen(within(cursor));
    const place = within({ row: cursor.row + move[0], column: cursor.column + move[1] });
    if (event.shiftKey) props.onSweep(anchor ?? cursor, place, false);
    setAnchor(event.shiftKey ? (anchor ?? cursor) : undefined);
    moveTo(place);
  };

  const shownColumns = inView(scroll.left, size.width - side, columns.length);
  const cellAt = (place: Place): ReactNode => {
    const { appearance, name, chosen, inspected } = props.cell(place);
    return (
      <div
        key={place.column}
        id={isSame(place, cursor) ? id : undefined}
        role="gridcell"
        aria-colindex={place.column + 2}
        aria-label={`${name}: ${appearance.words}`}
        aria-selected={chosen}
        aria-current={inspected}
        title={`${name}: ${appearance.words}`}
        data-tone={appearance.tone}
        data-icon={appearance.icon}
        style={{ left: side + place.column * cellSize }}
      >
        <Icon name={appearance.icon} />
      </div>
    );
  };
  return (
    <div
      ref={setElement}
      className="cell-grid"
      role="grid"
      tabIndex={0}
      aria-label={props.label}
      aria-multiselectable
      aria-rowcount={rows.length + 1}
      aria-colcount={columns.length + 1}
      aria-activedescendant={id}
      onScroll={({ currentTarget }) =>
        setScroll({ left: currentTarget.scrollLeft, top: currentTarget.scrollTop })
      }
      onKeyDown={onKeyDown}
      onKeyUp={({ key }) => key === "Shift" && endSweep(cursor)}
    >
      <div
        style={{ width: side + columns.length * cellSize, height: head + rows.length * cellSize }}
        {...{ onPointerDown, onPointerMove, onPointerUp }}
      >
        <div role="row" aria-rowindex={1} className="cell-grid-head" style={{ height: head }}>
          <div role="columnheader" className="cell-grid-side" style={{ width: side }} />
          {shownColumns.map((column) => (
            <HeadingCell
              key={column}
              role="columnheader"
              heading={columns[column]}
              style={{ left: side + column * cellSize }}
            />
          ))}
        </div>
        {inView(scroll.top, size.height - head, rows.length).map((row) => (
          <div key={row} role="row" aria-rowindex={row + 2} style={{ top: head + row * cellSize }}>
            <HeadingCell role="rowheader" heading={rows[row]} style={{ width: side }} />
            {shownColumns.map((column) => cellAt({ row, column }))}
          </div>
        ))}
      </div>
    </div>
  );
}

function HeadingCell(props: {
  role: "rowheader" | "columnheader";
  heading: Heading | undefined;
  style: { left: number } | { width: number };
}): ReactNode {
  const { text, nested, chosen } = props.heading ?? {};
  const className = props.role === "rowheader" ? "cell-grid-side" : "cell-grid-top";
  return (
    <div
      role={props.role}
      {...{ className }}
      style={props.style}
      title={text}
      data-nested={nested}
      data-chosen={chosen}
    >
      {text}
    </div>
  );
}

/** The room that the longest heading needs. */
function lengthOf(headings: Heading[], most: number): number {
  const longest = headings.reduce(
    (length, { text, nested }) => Math.max(length, text.length + (nested ? 2 : 0)),
    0,
  );
  return Math.min(most, Math.ceil(longest * characterWidth) + 8);
}

function inView(offset: number, room: number, count: number): number[] {
  const first = Math.max(0, Math.floor(offset / cellSize) - overscan);
  const end = Math.min(count, Math.ceil((offset + room) / cellSize) + overscan);
  return Array.from({ length: Math.max(0, end - first) }, (_, index) => first + index);
}

/** The offset nearest to `offset` at which as many of the cells as can be are in view. */
function revealing(offset: number, { first, last }: Span, room: number): number {
  const limits = [first * cellSize, (last + 1) * cellSize - room];
  return Math.min(Math.max(...limits), Math.max(offset, Math.min(...limits)));
}

function isSame(a: Place, b: Place): boolean {
  return a.row === b.row && a.column === b.column;
}
