/** Reads the rows and the profiles that are in view. */
import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import pLimit from "p-limit";
import { useState } from "react";
import type { Cell, TableCopy } from "../../common/model/table-copy.ts";
import { firstPage } from "../../common/model/table-page.ts";
import type {
  ColumnProfile,
  Filter,
  Rows,
  RowsRequest,
  Sort,
} from "../../common/model/table-view.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { Preview } from "../../common/protocol/tables.ts";
import { extension } from "../extension-link/connection.ts";
import { blockStarts, inTurn, useBlocks } from "../parts/data-grid/blocks.ts";
import { range, type Area, type Place } from "../parts/data-grid/geometry.ts";

/** A copy, in some order and through some filters. */
export interface View {
  root: string;
  copy: TableCopy;
  sort: Sort[];
  filters: Filter[];
}

export interface Loaded {
  /** That of the last view, until this one's is known. */
  total: number;
  isPending: boolean;
  error?: Error;
  cell: (place: Place) => Cell | undefined;
  label: (row: number) => string | undefined;
}

const block = { rows: firstPage.rows, columns: 32 };
/** Rows this near to the view are read ahead. */
const margin = 60;
const profileTurns = pLimit(1);

export async function readRows(
  { root, copy, sort, filters }: View,
  part: Pick<RowsRequest, "offset" | "limit" | "columns" | "cellLength">,
): Promise<Rows> {
  return valueOf(await extension.tableRows({ root, copy: copy.id, sort, filters, ...part }));
}

/** `preview` has the copy's first rows. */
export function useRows(view: View, area: Area, { rows: first, labels }: Preview): Loaded {
  const { copy, sort, filters } = view;
  const isWhole = sort.length + filters.length === 0;
  const offsets = blockStarts(
    area.top - margin,
    Math.max(area.top, area.bottom) + margin,
    block.rows,
  );
  const lefts = blockStarts(area.left, area.right, block.columns);
  const wanted = offsets.flatMap((offset) => lefts.map((left) => ({ offset, left })));
  const { data: blocks, error } = useBlocks(
    wanted.map(({ offset, left }) => ({
      key: ["rows", copy.id, sort, filters, offset, left],
      enabled:
        !isWhole || Math.min(offset + block.rows, copy.rows) > Math.max(offset, first.length),
      read: () => {
        const columns = range(left, Math.min(left + block.columns, copy.columns.length) - 1);
        const { cellLength } = firstPage;
        return readRows(view, { offset, limit: block.rows, columns, cellLength });
      },
    })),
  );

  const known = isWhole ? copy.rows : blocks.find(Boolean)?.total;
  const [total, setTotal] = useState(copy.rows);
  if (known !== undefined && known !== total) setTotal(known);

  const blocksAt = (row: number): { left: number; data: Rows }[] =>
    wanted.flatMap(({ offset, left }, index) => {
      const data = blocks[index];
      return data && offset === row - (row % block.rows) ? { left, data } : [];
    });
  return {
    total: known ?? total,
    isPending: known === undefined && !error,
    error,
    cell: ({ row, column }) => {
      if (isWhole && row < first.length) return first[row]?.[column];
      const across = column % block.columns;
      const found = blocksAt(row).find(({ left }) => left === column - across);
      return found?.data.rows[row % block.rows]?.[across];
    },
    label: (row) =>
      isWhole && row < first.length ? labels[row] : blocksAt(row)[0]?.data.labels[row % block.rows],
  };
}

/** It waits for the rows, which the user wants first. */
export function useProfile(
  { root, copy, filters }: View,
  column: number,
  enabled: boolean,
): UseQueryResult<ColumnProfile> {
  return useQuery({
    queryKey: ["profile", copy.id, filters, column],
    gcTime: Infinity,
    enabled,
    placeholderData: keepPreviousData,
    queryFn: inTurn(profileTurns, async () =>
      valueOf(await extension.tableProfile({ root, copy: copy.id, column, filters })),
    ),
  });
}

/** A cell that a page has cut is read again, whole. */
export function useWholeCell(view: View, place: Place, cell: Cell | undefined): Cell | undefined {
  const isCut = typeof cell === "string" && cell.length > firstPage.cellLength;
  const { data } = useQuery({
    queryKey: ["cell", view.copy.id, view.sort, view.filters, place],
    enabled: isCut,
    queryFn: () => readRows(view, { offset: place.row, limit: 1, columns: [place.column] }),
  });
  return isCut ? data?.rows[0]?.[0] : cell;
}
