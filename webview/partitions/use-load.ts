/** Partition keys come from Dagster, so the matrix has to wait for one import of the user's code. */
import { useEffect, useState } from "react";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { answerOf, valueOf, type Answer } from "../host/answer.ts";
import { host, wasRestored } from "../host/connection.ts";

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
    let wanted = true;
    void answerOf(valueOf(host.refreshPartitions(location))).then((answer) => {
      if (wanted) setEnded({ attempt, answer });
    });
    return () => void (wanted = false);
  }, [location, attempt]);
  return {
    answer: attempt === (ended?.attempt ?? 0) ? ended?.answer : underWay,
    start: canRun ? () => setAttempt(attempt + 1) : undefined,
  };
}
