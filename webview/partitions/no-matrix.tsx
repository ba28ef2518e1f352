import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { AskToImport } from "../parts/consent.tsx";
import { Failure, Loading } from "../parts/notice.tsx";
import type { Load } from "./use-load.ts";

/** Stands in for the matrix until Dagster has listed the partitions. */
export function NoMatrix({ matrix, load }: { matrix: UseQueryResult; load: Load }): ReactNode {
  const failed = matrix.error ?? load.error;
  if (failed) {
    return (
      <Failure
        title="The partitions cannot be shown"
        message={failed.message}
        onRetry={() => load.start?.()}
      />
    );
  }
  if (matrix.isPending || load.isLoading) {
    return <Loading>Asking Dagster for the partitions…</Loading>;
  }
  return <AskToImport action="Load the partitions" onPress={load.start} />;
}
