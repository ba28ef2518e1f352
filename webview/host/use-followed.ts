import { useEffect, useState } from "react";
import { answerOf, type Answer } from "./answer.ts";
import { onHost } from "./connection.ts";

// A backfill changes something every few milliseconds, and an eye follows a few changes a second.
const pauseMs = 150;

/** Asks again as the project's history changes, with one question under way at a time. */
export function useFollowed<Value>(
  root: string,
  ask: () => Promise<Value>,
  cue?: unknown,
): Answer<Value> {
  const [latest, setLatest] = useState<{ ask: unknown; answer: Answer<Value> }>();
  useEffect(() => {
    const state = { wanted: true, busy: false, stale: false };
    const settle = (answer: Answer<Value>): void => {
      if (state.wanted) setLatest({ ask, answer });
      setTimeout(() => {
        state.busy = false;
        if (state.stale) refresh({ root });
      }, pauseMs);
    };
    const refresh = (change: { root: string }): void => {
      if (change.root !== root || !state.wanted) return;
      state.stale = state.busy;
      if (state.busy) return;
      state.busy = true;
      void answerOf(ask()).then(settle);
    };
    const subscriptions = [onHost("onAssetStatuses", refresh), onHost("onRunChanged", refresh)];
    refresh({ root });
    return () => {
      state.wanted = false;
      for (const subscription of subscriptions) subscription.dispose();
    };
  }, [root, ask, cue]);
  return latest?.ask === ask ? latest.answer : { state: "loading" };
}
