/** A page of an asset's value, for a front end that asks once and keeps nothing. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Cell, ColumnKind } from "../../common/model/table-copy.ts";
import type { ColumnProfile, Filter } from "../../common/model/table-view.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { TableCalls, ValueRequest } from "../../common/protocol/tables.ts";
import { parseColumns, parseFilter, parseSort } from "./query.ts";

export interface PreviewQuery {
  offset?: number;
  limit: number;
  /** These three are in the words of `query.ts`. */
  sort?: string[];
  filter?: string[];
  columns?: string[];
  /** Text that some cell of a row must contain. */
  search?: string;
  profile?: boolean;
  /** Longer cells are cut. */
  cellLength?: number;
}

export interface PreviewPage {
  asset: AssetKey;
  partition?: string;
  source: string;
  columns: { name: string; type: string; kind: ColumnKind; profile?: ColumnProfile }[];
  totalRows: number;
  /** Those that pass the filters. */
  matchingRows: number;
  offset: number;
  rows: Cell[][];
  /** Each row's number in the whole table, from 1, or in the unnamed index of a pandas frame. */
  labels: string[];
  /** A plain Python value, as it prints. */
  text?: string;
}

export async function previewPage(
  runner: TableCalls,
  request: ValueRequest,
  { offset = 0, limit, cellLength, ...query }: PreviewQuery,
): Promise<PreviewPage> {
  const { copy, text } = valueOf(await runner.preview({ ...request, rows: 0 }));
  const named = query.columns?.flatMap((names) => parseColumns(copy, names)) ?? [];
  const columns = named.length > 0 ? named : [...copy.columns.keys()];
  const sort = query.sort?.map((words) => parseSort(copy, words));
  const filters: Filter[] = query.filter?.map((words) => parseFilter(copy, words)) ?? [];
  if (query.search) filters.push({ test: "contains", value: query.search });

  const view = { copy: copy.id, filters };
  const { total, rows, labels } = valueOf(
    await runner.tableRows({ ...view, sort, offset, limit, columns, cellLength }),
  );
  const described = columns.map(async (column) => {
    const { name = "", type = "", kind = "other" } = copy.columns[column] ?? {};
    if (!query.profile) return { name, type, kind };
    return { name, type, kind, profile: valueOf(await runner.tableProfile({ ...view, column })) };
  });
  return {
    asset: copy.asset,
    partition: copy.partition,
    source: copy.source,
    columns: await Promise.all(described),
    totalRows: copy.rows,
    matchingRows: total,
    offset,
    rows,
    labels,
    text,
  };
}
