/** How a comparison is put into words, the same in a terminal and on a page. */
import {
  columnChanges,
  isCompared,
  rowKinds,
  type Spread,
  type ColumnShift,
  type ComparedValue,
  type Comparison,
  type TableDifference,
  type TextLine,
  type ValueComparison,
} from "./comparison.ts";
import { counted } from "./counted.ts";
import type { Cell } from "./table-copy.ts";

const number = (count: number): string => count.toLocaleString("en");

export function valueName({ asset, partition }: ComparedValue): string {
  return partition === undefined ? asset : `${asset} [${partition}]`;
}

export function differs(value: ValueComparison): boolean {
  if (!isCompared(value)) return false;
  const columns = value.kind === "table" ? Object.values(columnChanges(value.columns)).flat() : [];
  return value.isFirst || columns.length > 0 || rowKinds.some((kind) => value.rows[kind] > 0);
}

/** "2 rows changed, 1 added; 1 column removed". */
export function describeValue(value: ValueComparison): string {
  if (value.kind === "not-built") return "not rebuilt";
  if (value.kind === "not-compared") return "not compared";
  const unit = value.kind === "table" ? "row" : "line";
  const size = counted(value.rows.after, unit);
  if (value.isFirst) return `first build, ${size}`;
  if (!differs(value))
    return value.kind === "table" ? `no difference in ${size}` : "prints the same";
  const rows = rowKinds.map((kind): Tally => [value.rows[kind], kind]);
  const columns = Object.entries(columnChanges(value.kind === "table" ? value.columns : [])).map(
    ([kind, names]): Tally => [names.length, kind],
  );
  return [tallied(rows, unit), tallied(columns, "column")].filter(Boolean).join("; ");
}

type Tally = [count: number, word: string];

function tallied(tallies: Tally[], noun: string): string {
  return tallies
    .filter(([count]) => count > 0)
    .map(([count, word], at) => `${at === 0 ? counted(count, noun) : number(count)} ${word}`)
    .join(", ");
}

export function describeSize({ rows: { before, after } }: TableDifference): string {
  return `${before === after ? "" : `${number(before)} → `}${counted(after, "row")}`;
}

export const keyWords = {
  none: "With no key, whole rows are compared, and an edited row counts as removed and added.",
  repeats: "The key repeats. Equal rows were paired first, and the rest in table order.",
};

/** Undefined after a run that succeeded. */
export function describeEnding({ run }: Comparison): string | undefined {
  if (run.state === "succeeded") return undefined;
  const ending = run.state === "failed" ? "failed" : "was canceled";
  return `The run ${ending}. Only what it built is compared.`;
}

/** Cuts cells to `letters`. An old and a new one then begin just before they differ. */
export function fromFirstDifference(cells: Cell[], letters: number): Cell[] {
  const [old, current] = cells.map((cell) => Array.from(cell ?? ""));
  const isLong = old && current && Math.max(old.length, current.length) > letters;
  const first = isLong ? old.findIndex((letter, at) => letter !== current[at]) : 0;
  const from = Math.max(0, (first < 0 ? (old?.length ?? 0) : first) - Math.floor(letters / 3));
  return cells.map((cell) => {
    const rest = [...(from > 0 ? ["…"] : []), ...Array.from(cell ?? "").slice(from)];
    return cell && (rest.length > letters ? [...rest.slice(0, letters - 1), "…"] : rest).join("");
  });
}

export const lineSigns: Record<TextLine["kind"], string> = {
  same: " ",
  added: "+",
  removed: "-",
  gap: "…",
};

export const columnHeadings = ["Column", "Change", "Type", "Nulls", "Distinct", "Range"];

export interface ColumnLine {
  change?: "added" | "removed" | "retyped";
  /** One for each of `columnHeadings`. */
  cells: string[];
}

/** The columns that the run did something to. */
export function columnLines({ columns }: TableDifference, shifts: ColumnShift[]): ColumnLine[] {
  const shiftOf = new Map(shifts.map((shift) => [shift.name, shift]));
  return columns.flatMap(({ name, before, after, changed }) => {
    const retyped = before === after ? undefined : "retyped";
    const change = before === undefined ? "added" : after === undefined ? "removed" : retyped;
    const shift = shiftOf.get(name);
    if (!change && !shift && changed === 0) return [];
    const words = [change, changed > 0 && counted(changed, "cell")].filter(Boolean).join(", ");
    const type = change === "retyped" ? `${before} → ${after}` : (after ?? before ?? "");
    return { change, cells: [name, words, type, ...describeShift(shift)] };
  });
}

/** Each is "0 → 3" where it moved, and a single value where only one table has the column. */
function describeShift(shift: ColumnShift | undefined): string[] {
  const spreads = [shift?.before, shift?.after].flatMap((spread) => spread ?? []);
  const shows: ((spread: Spread) => string)[] = [
    ({ nulls }) => number(nulls),
    ({ distinct }) => number(distinct),
    ({ min, max }) => (min === max ? (min ?? "") : `${min} to ${max}`),
  ];
  return shows.map((show) => {
    const [one = "", other] = spreads.map(show);
    return other === undefined ? one : one === other ? "" : `${one || "none"} → ${other || "none"}`;
  });
}
