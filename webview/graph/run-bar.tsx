/** The bar under the graph. It runs the selected assets or ops, or else all that is shown. */
import type { ReactNode } from "react";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { Job } from "../../common/model/graph.ts";
import { isRunnable, type AssetIndex, type AssetNode } from "../assets/asset-index.ts";
import { LaunchButtons } from "../assets/launch-buttons.tsx";
import { SelectionBar } from "../assets/selection-bar.tsx";
import { formatNumber } from "../plain/format.ts";
import type { Card, Diagram } from "./diagram.ts";
import { runOfJob } from "./run-of-job.ts";

export function RunBar(props: {
  location: CodeLocation;
  index: AssetIndex;
  job: Job | undefined;
  diagram: Diagram;
  isFiltered: boolean;
  selected: Card[];
  canRun: boolean;
  onClear: () => void;
}): ReactNode {
  const { location, index, job, diagram, selected, canRun, onClear } = props;
  const keys = nodesOf(selected).map(({ key }) => key);
  if (keys.length > 0)
    return <SelectionBar {...{ location, index, canRun, onClear }} selected={keys} />;
  if (!job) return <AllShown {...{ location, diagram, canRun }} />;
  const shown = props.isFiltered ? diagram.cards : undefined;
  const { text, selection } = runOfJob(job, selected.length > 0 ? selected : shown);
  return (
    <div className="selection-bar">
      <LaunchButtons
        text={text}
        spec={{ location, selection }}
        partitionings={[job.partitions]}
        canRun={canRun}
        disabled={selection.ops?.length === 0 || selection.assets?.length === 0}
      />
    </div>
  );
}

function AllShown(props: { location: CodeLocation; diagram: Diagram; canRun: boolean }): ReactNode {
  const nodes = nodesOf(props.diagram.cards).filter(isRunnable);
  if (nodes.length === 0) return null;
  return (
    <div className="selection-bar">
      <LaunchButtons
        text={`Materialize all ${formatNumber(nodes.length)}`}
        spec={{
          location: props.location,
          selection: { kind: "assets", keys: nodes.map(({ key }) => key) },
        }}
        partitionings={nodes.map(({ asset }) => asset.partitions)}
        canRun={props.canRun}
      />
      <span className="muted graph-hint">Click to select. Double-click for the source.</span>
    </div>
  );
}

function nodesOf(cards: Card[]): AssetNode[] {
  return cards.flatMap(({ subject }) => (subject.kind === "asset" ? subject.node : []));
}
