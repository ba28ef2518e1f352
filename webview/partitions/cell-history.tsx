/** Every attempt at one cell, each with a way to its log. */
import type { ReactNode } from "react";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { covers, type Outdated } from "../../common/model/outdated.ts";
import { unpartitioned } from "../../common/model/partitions.ts";
import type { RunSpec } from "../../common/model/run.ts";
import type { MatrixRequest } from "../../common/protocol/partitions.ts";
import { OutdatedReason } from "../assets/outdated-reason.tsx";
import { invoke } from "../extension-link/actions.ts";
import { extension } from "../extension-link/connection.ts";
import { useStatuses } from "../extension-link/live.ts";
import { useHistory } from "../extension-link/queries.ts";
import { RunLink } from "../parts/link.tsx";
import { formatMoment } from "../plain/format.ts";
import { Button, StateIcon } from "../toolkit.tsx";
import { attemptAppearance } from "./cell-appearance.ts";
import { Dock } from "./dock.tsx";
import type { Inspected } from "./section-view.tsx";

export function CellHistory(props: {
  page: MatrixRequest;
  cell: Inspected;
  canRun: boolean;
  onClose: () => void;
}): ReactNode {
  const { root } = props.page.location;
  const {
    row: { subject, label },
    partition,
  } = props.cell;
  const attempts = useHistory(root, ["cell", subject, partition], () =>
    extension.cellHistory({ root, subject, partition }),
  );
  const statuses = useStatuses(root);
  const status = "asset" in subject && !subject.check ? statuses.get(subject.asset) : undefined;
  const outdated = props.page.backfill ? undefined : reasonFor(status, props.cell.index);
  const spec = specOf(props.page, props.cell);
  const footer = props.canRun && spec && (
    <>
      <Button
        icon="play"
        title={"asset" in subject ? `Materialize ${subject.asset}` : undefined}
        onPress={() => invoke("daglens.launch", spec)}
      >
        {"asset" in subject ? "Materialize" : "Run the job"}
      </Button>
      <Button icon="debug-alt" onPress={() => invoke("daglens.debug", spec)}>
        Debug
      </Button>
    </>
  );
  return (
    <Dock title={`${label} ${partition}`.trim()} onClose={props.onClose} footer={footer}>
      {outdated && (
        <p>
          Outdated: <OutdatedReason location={props.page.location} outdated={outdated} />
        </p>
      )}
      {attempts.isError && <p role="alert">{attempts.error.message}</p>}
      {attempts.isSuccess && attempts.data.length === 0 && (
        <p className="muted">No run has reached it yet.</p>
      )}
      <ul className="attempts">
        {attempts.isSuccess &&
          attempts.data.map((attempt, index) => {
            const appearance = attemptAppearance(attempt, subject);
            return (
              <li key={index}>
                <div className="toolbar">
                  <StateIcon appearance={appearance} />
                  <span>{appearance.words}</span>
                  <span className="muted">{formatMoment(attempt.at)}</span>
                  {attempt.step.endsWith("]") && <code>{attempt.step}</code>}
                  <RunLink root={root} run={attempt.run}>
                    {attempt.run ? (
                      `Log of run ${attempt.run.slice(0, 8)}`
                    ) : (
                      <span className="muted">by another tool</span>
                    )}
                  </RunLink>
                </div>
                {attempt.cause && (
                  <pre>{attempt.state === "blocked" ? `by ${attempt.cause}` : attempt.cause}</pre>
                )}
              </li>
            );
          })}
      </ul>
    </Dock>
  );
}

function reasonFor(status: AssetStatus | undefined, index: number): Outdated | undefined {
  if (!status?.partitions) return status?.outdated;
  return status.partitions.reasons?.find((reason) => covers(reason, index))?.outdated;
}

function specOf(
  { location, selection: shown }: MatrixRequest,
  { row: { subject }, partition: key }: Inspected,
): RunSpec | undefined {
  const selection = "asset" in subject ? { kind: "assets" as const, keys: [subject.asset] } : shown;
  return (
    selection && {
      location,
      selection,
      partition: key === unpartitioned ? undefined : { kind: "key", key },
    }
  );
}
