/** How pages read from the extension: what is read again as history changes, and what only on request. */
import { QueryClient, useQuery, type QueryKey, type UseQueryResult } from "@tanstack/react-query";
import pLimit, { type LimitFunction } from "p-limit";
import { useId } from "react";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import { onExtension } from "./connection.ts";

// The extension says when something has changed, so nothing is read again on a guess.
const defaults = { retry: false, gcTime: 0, networkMode: "always" } as const;

export const queryClient = new QueryClient({
  defaultOptions: { queries: { ...defaults, staleTime: Infinity }, mutations: defaults },
});

const refreshes = new Map<string, LimitFunction>();

/** Reads take turns, and all the changes that arrive during one share the next. */
export function refresh(queryKey: QueryKey): void {
  const id = JSON.stringify(queryKey);
  const oneAtATime = refreshes.get(id) ?? pLimit(1);
  refreshes.set(id, oneAtATime);
  if (oneAtATime.pendingCount > 0) return;
  void oneAtATime(async () => {
    // A first read that is still under way may have missed the change.
    await queryClient.cancelQueries({ queryKey });
    await queryClient.invalidateQueries({ queryKey });
    if (oneAtATime.pendingCount === 0) refreshes.delete(id);
  });
}

export function refreshHistory(root: string): void {
  refresh(["history", root]);
}

onExtension("onAssetStatuses", ({ root }) => refreshHistory(root));
onExtension("onTriggers", () => refresh(["ticks"]));
onExtension("onRunChanged", ({ root, summary }) => {
  refreshHistory(root);
  refresh(["run", summary.id]);
});

/** Is read again whenever the project's history changes. */
export function useHistory<Value>(
  root: string,
  key: QueryKey,
  read: () => Promise<Value>,
): UseQueryResult<Value> {
  return useQuery({ queryKey: ["history", root, ...key], queryFn: read });
}

export type CodeQuery<Value> = UseQueryResult<Value> & { reload: () => void };

/**
 * For a call that runs the user's code. It is made once for each key while the component lasts,
 * and not at all if the key is replaced within `delayMs`.
 */
export function useCodeQuery<Value>(
  key: QueryKey,
  call: () => Promise<Outcome<Value>>,
  { enabled = true, delayMs = 0 } = {},
): CodeQuery<Value> {
  const queryKey = ["code", useId(), ...key];
  const query = useQuery({
    queryKey,
    enabled,
    queryFn: async ({ signal }) => {
      await new Promise((resolve) => setTimeout(resolve, delayMs));
      signal.throwIfAborted();
      return valueOf(await call());
    },
    notifyOnChangeProps: ["status", "data", "error", "dataUpdatedAt", "errorUpdatedAt"],
  });
  return { ...query, reload: () => void queryClient.resetQueries({ queryKey }) };
}
