/** Reads a comparison. It never changes, so each question is asked once. */
import { useQueries, useQuery, type QueryKey, type UseQueryResult } from "@tanstack/react-query";
import pLimit from "p-limit";
import type { DifferingRow, RowKind } from "../../common/model/comparison.ts";
import type { KeyedValue } from "../../common/protocol/comparisons.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import { extension } from "../extension-link/connection.ts";
import { range, type Area } from "../parts/data-grid/geometry.ts";

export type Address = KeyedValue & { root: string };

const block = 100;
const gcTime = 60_000;
const inTurn = pLimit(2);

export function useAnswer<Value>(
  key: QueryKey,
  ask: () => Promise<Outcome<Value>>,
): UseQueryResult<Value> {
  const queryFn = async (): Promise<Value> => valueOf(await ask());
  return useQuery({ queryKey: ["comparison", ...key], queryFn, gcTime });
}

export async function readRows(
  address: Address,
  page: { kind: RowKind; offset: number; limit: number },
): Promise<DifferingRow[]> {
  return valueOf(await extension.differingRows({ ...address, ...page }));
}

/** Those in view, and the first ones, by which the columns are measured. */
export function useRows(
  address: Address,
  kind: RowKind,
  { top, bottom }: Area,
): { first?: DifferingRow[]; error?: Error; rowAt: (row: number) => DifferingRow | undefined } {
  const blockOf = (row: number): number => Math.floor(Math.max(0, row) / block);
  const blocks = [...new Set([0, ...range(blockOf(top), blockOf(bottom))])];
  const results = useQueries({
    queries: blocks.map((number) => ({
      queryKey: ["comparison", address, kind, number],
      gcTime,
      queryFn: ({ signal }: { signal: AbortSignal }) =>
        inTurn(() => {
          signal.throwIfAborted();
          return readRows(address, { kind, offset: number * block, limit: block });
        }),
    })),
  });
  return {
    first: results[0]?.data,
    error: results.find(({ error }) => error)?.error ?? undefined,
    rowAt: (row) => results[blocks.indexOf(blockOf(row))]?.data?.[row % block],
  };
}
