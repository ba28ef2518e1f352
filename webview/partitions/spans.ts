/** The partitions along one axis of a matrix, where neighbours may be folded into one line. */
import type { PartitionState } from "../../common/model/asset-status.ts";

/** Indexes of keys, with both ends included. */
export interface Span {
  first: number;
  last: number;
}

export function singleSpans(count: number): Span[] {
  return Array.from({ length: count }, (_, index) => only(index));
}

export function only(index: number): Span {
  return { first: index, last: index };
}

/**
 * Folds the neighbours whose states are equal in every row, but for those that the user unfolded.
 * No fold crosses an edge of the `chosen` keys.
 */
export function foldedSpans(
  rows: PartitionState[][],
  count: number,
  unfolded: Span[],
  chosen?: boolean[],
): Span[] {
  const isUnfolded = (index: number): boolean => unfolded.some((span) => holds(span, index));
  const spans: Span[] = [];
  for (let index = 0; index < count; index++) {
    const open = spans.at(-1);
    const isEdge = chosen?.[index] !== chosen?.[index - 1];
    const isEqual = !isEdge && rows.every((states) => states[index] === states[index - 1]);
    if (open && isEqual && !isUnfolded(index) && !isUnfolded(index - 1)) open.last = index;
    else spans.push(only(index));
  }
  return spans;
}

export function holds({ first, last }: Span, index: number): boolean {
  return first <= index && index <= last;
}

export function within<Item>({ first, last }: Span, items: Item[]): Item[] {
  return items.slice(first, last + 1);
}

export function spanLabel(keys: string[], { first, last }: Span): string {
  return first === last ? (keys[first] ?? "") : `${keys[first] ?? ""} … ${keys[last] ?? ""}`;
}
