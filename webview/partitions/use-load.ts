/** Partition keys come from Dagster, so the matrix has to wait for one import of the user's code. */
import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { extension, wasRestored } from "../extension-link/connection.ts";
import { queryClient } from "../extension-link/queries.ts";

export interface Load {
  isLoading: boolean;
  error: Error | null;
  /** Undefined in an untrusted folder. */
  start: (() => void) | undefined;
}

/** A page that the user asked for loads their code at once. One that a reload brought back waits. */
export function useLoad(location: CodeLocation, canRun: boolean): Load {
  const { mutate, isPending, error } = useMutation({
    mutationFn: async () => valueOf(await extension.refreshPartitions(location)),
    // The load lasts until the matrix has been read again, so that it never shows as missing.
    onSettled: () => queryClient.invalidateQueries({ queryKey: ["history", location.root] }),
  });
  const [startsAtOnce] = useState(canRun && !wasRestored());
  useEffect(() => {
    if (startsAtOnce) mutate();
  }, [startsAtOnce, location, mutate]);
  return { isLoading: isPending, error, start: canRun ? () => mutate() : undefined };
}
