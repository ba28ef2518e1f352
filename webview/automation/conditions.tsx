/** What only a sensor of automation conditions has: the assets that it covers, and a fresh start. */
import { useState, type ReactNode } from "react";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { coveredId } from "../../common/model/condition-sensors.ts";
import type { Covered } from "../../common/model/graph.ts";
import type { Trigger } from "../../common/model/trigger.ts";
import { invoke } from "../extension-link/actions.ts";
import { extension } from "../extension-link/connection.ts";
import { useAction } from "../extension-link/use-action.ts";
import { Link } from "../parts/link.tsx";
import { Banner } from "../parts/notice.tsx";
import { Button } from "../toolkit.tsx";

const shownAtFirst = 12;

export function Coverage(props: { location: CodeLocation; covers?: Covered[] }): ReactNode {
  const { location, covers } = props;
  const [showsAll, setShowsAll] = useState(false);
  if (!covers) return <span className="muted">known once loaded</span>;
  if (covers.length === 0) return <span className="muted">no asset with a condition</span>;
  const shown = showsAll ? covers : covers.slice(0, shownAtFirst);
  return (
    <span className="toolbar links">
      {shown.map(({ asset, check }) => (
        <Link
          key={coveredId({ asset, check })}
          onPress={() => invoke("daglens.showAsset", { location, asset })}
        >
          {check === undefined ? asset : `${asset}:${check}`}
        </Link>
      ))}
      {shown.length < covers.length && (
        <Link onPress={() => setShowsAll(true)}>and {covers.length - shown.length} more</Link>
      )}
    </span>
  );
}

/** Its cursor is Dagster's own, and can only be deleted. That cannot be undone, so this asks first. */
export function Reset({ trigger }: { trigger: Trigger }): ReactNode {
  const [stage, setStage] = useState<"offered" | "asking" | "done">("offered");
  const resetting = useAction();
  if (stage !== "asking") {
    return (
      <span className="toolbar links">
        <Link onPress={() => setStage("asking")}>Reset…</Link>
        {stage === "done" && (
          <span className="muted" role="status">
            It was reset.
          </span>
        )}
      </span>
    );
  }
  const reset = (): void =>
    resetting.start(extension.setCursor({ trigger }), () => setStage("done"));
  return (
    <>
      <p>Its next tick will be like a first one, and ignore the updates before it.</p>
      <span className="toolbar">
        <Button primary disabled={resetting.busy} onPress={reset}>
          Reset
        </Button>
        <Button onPress={() => setStage("offered")}>Cancel</Button>
      </span>
      {resetting.problem && <Banner tone="bad">{resetting.problem}</Banner>}
    </>
  );
}
