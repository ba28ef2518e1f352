/** Partition keys come from Dagster, so the matrix has to wait for one import of the user's code. */
import { useEffect, useState, type ReactNode } from "react";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { host, wasRestored } from "../host/connection.ts";
import { messageOf, valueOf, type Answer } from "../host/use-answer.ts";
import { Failure, Loading, Placeholder } from "../parts/notice.tsx";
import { Button } from "../toolkit.tsx";

export interface Load {
  /** Undefined if no import has been asked for. */
  answer: Answer<unknown> | undefined;
  /** Undefined in an untrusted folder. */
  start: (() => void) | undefined;
}

const underWay = { state: "loading" } as const;

/** A page that the user asked for loads their code at once. One that a reload brought back waits. */
export function useLoad(location: CodeLocation, canRun: boolean): Load {
  const [attempt, setAttempt] = useState(canRun && !wasRestored() ? 1 : 0);
  const [ended, setEnded] = useState<{ attempt: number; answer: Answer<unknown> }>();
  useEffect(() => {
    if (attempt === 0) return;
    const settle = (answer: Answer<unknown>): void => setEnded({ attempt, answer });
    valueOf(host.refreshPartitions(location)).then(
      (value) => settle({ state: "ready", value }),
      (error: unknown) => settle({ state: "failed", message: messageOf(error) }),
    );
  }, [location, attempt]);
  return {
    answer: attempt === (ended?.attempt ?? 0) ? ended?.answer : underWay,
    start: canRun ? () => setAttempt(attempt + 1) : undefined,
  };
}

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
  return (
    <Placeholder icon="shield" title="Listing partitions imports your code">
      {load.start ? (
        <Button primary onPress={load.start}>
          Load the partitions
        </Button>
      ) : (
        <p>Trust this folder to let its code run.</p>
      )}
    </Placeholder>
  );
}
