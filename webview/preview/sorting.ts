import type { Sort } from "../../common/model/table-view.ts";

/** Ascending, descending, and then not at all. With `adds`, the other columns keep their say. */
export function nextSort(sort: Sort[], column: number, adds: boolean): Sort[] {
  const kept = adds ? sort : sort.filter((each) => each.column === column);
  if (!kept.some((each) => each.column === column)) return [...kept, { column, descending: false }];
  return kept.flatMap((each) => {
    if (each.column !== column) return each;
    return each.descending ? [] : { column, descending: true };
  });
}
