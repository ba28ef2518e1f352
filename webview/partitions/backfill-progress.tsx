/** How far a backfill has got, and what can be done about it. */
import type { ReactNode } from "react";
import type { Appearance } from "../../common/model/appearance.ts";
import {
  describeProgress,
  describeTimeLeft,
  isActive,
  totalRuns,
  type BackfillState,
  type BackfillSummary,
} from "../../common/model/backfill.ts";
import { formatDuration } from "../../common/model/duration.ts";
import { extension } from "../extension-link/connection.ts";
import { useAction } from "../extension-link/use-action.ts";
import { RunLink } from "../parts/link.tsx";
import { Button, Icon } from "../toolkit.tsx";

const appearances: Record<BackfillState, Appearance> = {
  running: { tone: "busy", icon: "loading", words: "Backfilling" },
  canceling: { tone: "busy", icon: "loading", words: "Canceling the backfill" },
  succeeded: { tone: "good", icon: "pass", words: "Backfill succeeded" },
  failed: { tone: "bad", icon: "error", words: "Backfill failed" },
  canceled: { tone: "none", icon: "circle-slash", words: "Backfill canceled" },
  interrupted: { tone: "warning", icon: "debug-pause", words: "Backfill interrupted" },
};

const failuresShown = 3;

export function BackfillProgress(props: { backfill: BackfillSummary; canRun: boolean }): ReactNode {
  const { backfill } = props;
  const { id, state, runs, failures, millisecondsLeft, startedAt, endedAt = startedAt } = backfill;
  const { location } = backfill.spec;
  const resuming = useAction();
  const problem = resuming.problem ?? backfill.interruption;
  const { tone, icon, words } = appearances[state];
  const time =
    millisecondsLeft === undefined
      ? state === "succeeded" && formatDuration(backfill.millisecondsSpent ?? endedAt - startedAt)
      : describeTimeLeft(millisecondsLeft);
  const unlisted = (runs.failed ?? 0) - failuresShown;

  return (
    <div className="backfill-progress" data-tone={tone} role="status" aria-label="Backfill">
      <div className="toolbar">
        <Icon name={icon} tone={tone} />
        <b>{words}</b>
        <span>{[describeProgress(backfill), time].filter(Boolean).join(", ")}</span>
        <span className="spacer" />
        {state === "running" && (
          <Button onPress={() => void extension.cancelBackfill({ root: location.root, id })}>
            Cancel
          </Button>
        )}
        {props.canRun && !isActive(backfill) && state !== "succeeded" && (
          <Button
            primary
            disabled={resuming.busy}
            onPress={() => resuming.start(extension.resumeBackfill({ location, id }))}
          >
            {state === "failed" ? "Retry failed" : "Resume"}
          </Button>
        )}
      </div>
      <div className="backfill-bar" aria-hidden>
        {(
          [
            ["good", runs.succeeded],
            ["bad", runs.failed],
            ["busy", runs.running],
          ] as const
        ).map(([shade, count = 0]) => (
          <span
            key={shade}
            data-tone={shade}
            style={{ width: `${(100 * count) / totalRuns(backfill)}%` }}
          />
        ))}
      </div>
      {failures.slice(0, failuresShown).map(({ partition, run, cause }, index) => (
        <p key={index}>
          <RunLink root={location.root} run={run}>
            {partition ?? "The run"}
          </RunLink>{" "}
          {cause}
        </p>
      ))}
      {unlisted > 0 && <p className="muted">and {unlisted} more</p>}
      {problem && <p role="alert">{problem}</p>}
    </div>
  );
}
