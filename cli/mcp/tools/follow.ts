/** Follows a run that a call has launched, and reports on it as `daglens materialize --json` does. */
import type { Session } from "../../../app/connection/session.ts";
import { causesOf } from "../../../app/runs/causes.ts";
import { followRun } from "../../../app/runs/follow.ts";
import { runReport, type RunReport } from "../../../app/runs/outdated.ts";
import type { StoredEvent } from "../../../common/model/run-event.ts";
import type { RunDetails, RunId } from "../../../common/model/run.ts";
import { Refusal } from "../../exit.ts";
import type { Call } from "../tool.ts";
import { noticesOf } from "./runs.ts";

const endings = new Set<string>(["succeeded", "failed", "skipped", "abandoned", "canceled"]);

/** The retries that the instance makes of it are followed too. */
export async function followToReport(
  session: Session,
  first: RunId,
  call: Call,
): Promise<Pick<RunReport, "assets">> {
  const runs: RunDetails[] = [];
  const checks = new Map<string, Extract<StoredEvent, { type: "checked" }>>();
  for (let id: RunId | undefined = first; id;) {
    const details: RunDetails | undefined = await followOne(session, id, call, (event) => {
      if (event.type === "checked") checks.set(`${event.asset}:${event.name}`, event);
    });
    if (details) runs.push(details);
    id = details?.willRetry ? await session.calls.retryOf(id) : undefined;
  }
  const [report, last] = [runReport(runs), runs.at(-1)];
  if (!report || !last) throw new Refusal(`Run ${first} is no longer in the history.`);
  call.served.secrets.learnFields([last.config, last.tags]);
  const outcome = {
    ...withRunFirst(report),
    notices: [...new Set([...report.notices, ...(await noticesOf(session, last))])],
    steps: last.summary.steps,
    causes: causesOf(last),
    failedChecks: [...checks.values()].flatMap(({ type, id, at, step, passed, ...check }) =>
      passed ? [] : check,
    ),
  };
  return outcome;
}

/** A long list is cut at its end, so the assets that were left alone go there. */
export function withRunFirst(report: RunReport): RunReport {
  const rank = ({ action, state }: RunReport["assets"][number]): number =>
    state === "failed" ? 0 : action === "skip" ? 2 : 1;
  return { ...report, assets: report.assets.toSorted((a, b) => rank(a) - rank(b)) };
}

function followOne(
  session: Session,
  id: RunId,
  { signal, report }: Call,
  onEvent: (event: StoredEvent) => void,
): Promise<RunDetails | undefined> {
  const cancel = (): void => void session.calls.cancel(id).catch(() => undefined);
  if (signal.aborted) cancel();
  signal.addEventListener("abort", cancel);
  let [planned, ended] = [0, 0];
  return followRun(session, id, (events) => {
    for (const event of events) {
      if (event.type === "planned") planned += 1;
      if (endings.has(event.type)) ended += 1;
      onEvent(event);
    }
    if (ended < planned) report(`${ended} of ${planned} steps have ended`);
  }).finally(() => signal.removeEventListener("abort", cancel));
}
