/** Reads a comparison. It never changes, so each question is asked once. */
import { useQuery, type QueryKey, type UseQueryResult } from "@tanstack/react-query";
import type { DifferingRow, RowKind } from "../../common/model/comparison.ts";
import type { KeyedValue } from "../../common/protocol/comparisons.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import { extension } from "../extension-link/connection.ts";
import { blockStarts, gcTime, useBlocks } from "../parts/data-grid/blocks.ts";
import type { Area } from "../parts/data-grid/geometry.ts";

export type Address = KeyedValue & { root: string };

const block = 100;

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
  const offsets = [...new Set([0, ...blockStarts(top, bottom, block)])];
  const { data, error } = useBlocks(
    offsets.map((offset) => ({
      key: ["comparison", address, kind, offset],
      read: () => readRows(address, { kind, offset, limit: block }),
    })),
  );
  return {
    first: data[0],
    error,
    rowAt: (row) => data[offsets.indexOf(row - (row % block))]?.[row % block],
  };
}
