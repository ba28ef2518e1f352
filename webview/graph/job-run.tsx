/** The run that a job's graph shows: its outcome so far, Cancel, and the way to its logs. */
import type { ReactNode } from "react";
import { runAppearance } from "../../common/model/appearance.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import { formatAge, formatDuration } from "../../common/model/duration.ts";
import { isOver, type RunDetails } from "../../common/model/run.ts";
import { invoke } from "../extension-link/actions.ts";
import { extension } from "../extension-link/connection.ts";
import { useHistory } from "../extension-link/queries.ts";
import { useNow } from "../parts/use-now.ts";
import { Badge, Button, StateIcon } from "../toolkit.tsx";

export function useLatestRun(
  location: CodeLocation,
  job: string | undefined,
): RunDetails | undefined {
  const { data } = useHistory(location.root, ["latest run", locationId(location), job], async () =>
    job === undefined ? null : ((await extension.latestRun({ location, job })) ?? null),
  );
  return data ?? undefined;
}

export function JobRun({ root, details }: { root: string; details: RunDetails }): ReactNode {
  const { summary } = details;
  const { id: run, state, startedAt, endedAt } = summary;
  const over = isOver(state);
  const now = Math.max(useNow(over ? 20_000 : 200), endedAt ?? startedAt);
  const appearance = runAppearance(summary);
  return (
    <div className="toolbar job-run" role="group" aria-label="Latest run">
      <StateIcon appearance={appearance} />
      <span role="status" aria-label="Outcome">
        {appearance.words}
      </span>
      {summary.partition !== undefined && <Badge>{summary.partition}</Badge>}
      <span className="muted">
        {formatDuration((endedAt ?? now) - startedAt)}
        {endedAt !== undefined && `, ${formatAge(endedAt, now)}`}
      </span>
      {!over && (
        <Button
          icon="debug-stop"
          disabled={state === "canceling"}
          onPress={() => void extension.cancel({ root, run })}
        >
          Cancel
        </Button>
      )}
      <Button icon="output" onPress={() => invoke("daglens.showRun", { root, run })}>
        Logs
      </Button>
    </div>
  );
}
