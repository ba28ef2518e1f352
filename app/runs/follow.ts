/** Waits for runs and backfills to end. Each wait is rejected if the runner is lost. */
import { isActive, type BackfillId, type BackfillSummary } from "../../common/model/backfill.ts";
import type { StoredEvent } from "../../common/model/run-event.ts";
import { isOver, type RunDetails, type RunId } from "../../common/model/run.ts";
import type { Session } from "../connection/session.ts";

/** Undefined if history has no such run. `onEvents` is given all of its events, in order. */
export async function followRun(
  session: Session,
  run: RunId,
  onEvents?: (events: StoredEvent[]) => void,
): Promise<RunDetails | undefined> {
  const { calls } = session;
  const news = { hasChanged: false, isOver: false, wake: (): void => undefined };
  const subscription = session.on("onRunChanged", ({ summary }) => {
    if (summary.id !== run) return;
    Object.assign(news, { hasChanged: true, isOver: isOver(summary.state) });
    news.wake();
  });
  // The next call then fails.
  const closing = session.onClosed(() => {
    news.isOver = true;
    news.wake();
  });
  try {
    const first = await calls.run(run);
    news.isOver ||= !first || isOver(first.summary.state);
    for (let after = 0; ;) {
      const wasOver = news.isOver;
      news.hasChanged = false;
      const events = onEvents ? await calls.events({ run, after }) : [];
      onEvents?.(events);
      after = events.at(-1)?.id ?? after;
      if (events.length > 0) continue;
      if (wasOver) return await calls.run(run);
      await new Promise<void>((wake) =>
        news.hasChanged || news.isOver ? wake() : (news.wake = wake),
      );
    }
  } finally {
    subscription.dispose();
    closing.dispose();
  }
}

/** Undefined if the runner ends first, which leaves the backfill to be resumed. */
export function followBackfill(
  session: Session,
  id: BackfillId,
  onProgress: (backfill: BackfillSummary) => void,
): Promise<BackfillSummary | undefined> {
  const listeners: { dispose(): void }[] = [];
  return new Promise<BackfillSummary | undefined>((resolve, reject) => {
    const update = (backfill: BackfillSummary | undefined): void => {
      if (backfill?.id !== id) return;
      if (isActive(backfill)) onProgress(backfill);
      else resolve(backfill);
    };
    listeners.push(
      session.on("onBackfillChanged", update),
      session.onClosed(() => resolve(undefined)),
    );
    session.calls.backfill(id).then(update, reject);
  }).finally(() => listeners.forEach((listener) => listener.dispose()));
}
