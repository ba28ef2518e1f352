/** Reads a grid's cells in blocks, a few at a time, and drops what was scrolled past unread. */
import { useQueries, type QueryKey } from "@tanstack/react-query";
import pLimit, { type LimitFunction } from "p-limit";
import { range } from "./geometry.ts";

interface Block<Data> {
  key: QueryKey;
  enabled?: boolean;
  read: () => Promise<Data>;
}

/** How long an answer is kept once it is out of view. */
export const gcTime = 60_000;
const blockTurns = pLimit(2);

/** The first index of each block that holds any of `from` to `to`. */
export function blockStarts(from: number, to: number, size: number): number[] {
  const blockOf = (at: number): number => Math.floor(Math.max(0, at) / size);
  return range(blockOf(from), blockOf(to)).map((block) => block * size);
}

/** `data` is in the order of `blocks`. */
export function useBlocks<Data>(blocks: Block<Data>[]): {
  data: (Data | undefined)[];
  error?: Error;
} {
  const results = useQueries({
    queries: blocks.map(({ key, enabled, read }) => ({
      queryKey: key,
      gcTime,
      enabled,
      queryFn: inTurn(blockTurns, read),
    })),
  });
  return {
    data: results.map(({ data }) => data),
    error: results.find(({ error }) => error)?.error ?? undefined,
  };
}

/** A query that is no longer wanted when its turn comes is not asked. */
export function inTurn<Data>(
  turns: LimitFunction,
  read: () => Promise<Data>,
): (query: { signal: AbortSignal }) => Promise<Data> {
  return ({ signal }) =>
    turns(() => {
      signal.throwIfAborted();
      return read();
    });
}
