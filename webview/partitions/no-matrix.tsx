import type { ReactNode } from "react";
import type { Answer } from "../host/answer.ts";
import { AskToImport } from "../parts/consent.tsx";
import { Failure, Loading } from "../parts/notice.tsx";
import type { Load } from "./use-load.ts";

/** Stands in for the matrix until Dagster has listed the partitions. */
export function NoMatrix({ matrix, load }: { matrix: Answer<unknown>; load: Load }): ReactNode {
  const answers = [matrix, load.answer];
  const failed = answers.find((answer) => answer?.state === "failed");
  if (failed) {
    return (
      <Failure
        title="The partitions cannot be shown"
        message={failed.message}
        onRetry={() => load.start?.()}
      />
    );
  }
  if (answers.some((answer) => answer?.state === "loading")) {
    return <Loading>Asking Dagster for the partitions…</Loading>;
  }
  return <AskToImport action="Load the partitions" onPress={load.start} />;
}
