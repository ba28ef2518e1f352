/** Filters and profiles in words. */
import { visibleLine } from "./cell-text.ts";
import type { NamedColumn } from "./table-copy.ts";
import type { Bar, ColumnProfile, Filter } from "./table-view.ts";

export const testWords: Record<Filter["test"], string> = {
  "=": "=",
  "!=": "≠",
  "<": "<",
  "<=": "≤",
  ">": ">",
  ">=": "≥",
  contains: "contains",
  lacks: "does not contain",
  null: "is missing",
  "not null": "is not missing",
};

export function takesValue(test: Filter["test"]): boolean {
  return test !== "null" && test !== "not null";
}

export function columnTitle(columns: NamedColumn[], position: number): string {
  return visibleLine(columns[position]?.name ?? "") || `(column ${position + 1})`;
}

export function describeFilter(columns: NamedColumn[], { column, test, value }: Filter): string {
  const subject = column === undefined ? "Any column" : columnTitle(columns, column);
  const object = takesValue(test) ? ` ${visibleLine(value) || '""'}` : "";
  return `${subject} ${testWords[test]}${object}`;
}

export function describeBar({ from, to = from }: Bar): string {
  return from === to ? visibleLine(from) || '""' : `${from} to ${to}`;
}

/** Never rounded to none or to all. */
export function share(part: number, whole: number): string {
  const percent = Math.round((100 * part) / Math.max(whole, 1));
  if (percent === 0 && part > 0) return "<1%";
  return percent === 100 && part < whole ? ">99%" : `${percent}%`;
}

export function describeMissing({ nulls, nans }: ColumnProfile): string {
  const parts = [
    nulls > 0 && `${nulls.toLocaleString("en")} null`,
    nans > 0 && `${nans.toLocaleString("en")} NaN`,
  ];
  return parts.filter(Boolean).join(", ") || "no nulls";
}
