/** Where the cells of a grid lie, and where a key moves among them. */

export const rowHeight = 24;

/** Browsers cap an element's height, some at 17 million pixels. Taller content is scaled to this. */
export const tallestCanvas = 8_000_000;

/** The row of headers is -1. */
export interface Place {
  row: number;
  column: number;
}

/** Both ends are included. */
export interface Area {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** A header stands for its whole column. */
export function areaBetween(a: Place, b: Place, rows: number): Area {
  const isWhole = a.row < 0 || b.row < 0;
  return {
    top: isWhole ? 0 : Math.min(a.row, b.row),
    bottom: isWhole ? rows - 1 : Math.max(a.row, b.row),
    left: Math.min(a.column, b.column),
    right: Math.max(a.column, b.column),
  };
}

export function holds({ top, bottom, left, right }: Area, { row, column }: Place): boolean {
  return row >= top && row <= bottom && column >= left && column <= right;
}

export function range(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, step) => first + step);
}

/** Where each column begins, and then where the last one ends. */
export function edgesOf(widths: number[]): number[] {
  let edge = 0;
  return [0, ...widths.map((width) => (edge += width))];
}

export function columnAt(edges: number[], x: number): number {
  return clamp(
    edges.findLastIndex((edge) => edge <= x),
    0,
    edges.length - 2,
  );
}

/** The least scroll that brings a stretch into view. Its start matters more than its end. */
export function revealing(scrolled: number, room: number, start: number, end: number): number {
  return Math.min(start, Math.max(scrolled, end - room));
}

/** Undefined for a key that does not move. */
export function moved(
  { row, column }: Place,
  key: string,
  isFar: boolean,
  size: { rows: number; columns: number; page: number },
): Place | undefined {
  const step = isFar ? Infinity : 1;
  const moves: Record<string, [number, number] | undefined> = {
    ArrowUp: [isFar ? 0 : row - 1, column],
    ArrowDown: [row + step, column],
    ArrowLeft: [row, column - step],
    ArrowRight: [row, column + step],
    PageUp: [Math.max(0, row - size.page), column],
    PageDown: [row + size.page, column],
    Home: [isFar ? 0 : row, 0],
    End: [isFar ? Infinity : row, Infinity],
  };
  const to = moves[key];
  return to && { row: clamp(to[0], -1, size.rows - 1), column: clamp(to[1], 0, size.columns - 1) };
}
