/** The bar under the graph. It runs the selected assets or ops, or else all that is shown. */
import type { ReactNode } from "react";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Job } from "../../common/model/graph.ts";
import { isRunnable, type AssetIndex, type AssetNode } from "../assets/asset-index.ts";
import { LaunchButtons } from "../assets/launch-buttons.tsx";
import { HiddenSelection, SelectionBar } from "../assets/selection-bar.tsx";
import { formatNumber } from "../plain/format.ts";
import { IconButton } from "../toolkit.tsx";
import type { Card } from "./diagram.ts";
import { runOfJob } from "./run-of-job.ts";

export function RunBar(props: {
  location: CodeLocation;
  index: AssetIndex;
  job: Job | undefined;
  shown: Card[];
  isFiltered: boolean;
  /** Includes what the filter hides. */
  selected: Card[];
  canRun: boolean;
  onSelect: (ids: ReadonlySet<string>) => void;
  /** The job's latest run. */
  children: ReactNode;
}): ReactNode {
  const { location, index, job, shown, isFiltered, canRun, onSelect, children } = props;
  const selected = props.selected.filter(({ subject }) => subject.kind !== "opaque");
  const onClear = (): void => onSelect(new Set());
  const shownIds = new Set(shown.map(({ id }) => id));
  const inSight = new Set(selected.map(({ id }) => id).filter((id) => shownIds.has(id)));
  const hidden = (
    <HiddenSelection count={selected.length - inSight.size} onDrop={() => onSelect(inSight)} />
  );
  const keys = nodesOf(selected).map(({ key }) => key);
  if (keys.length > 0) {
    return (
      <SelectionBar {...{ location, index, canRun, onClear }} selected={keys}>
        {hidden}
        {children}
      </SelectionBar>
    );
  }
  if (!job) return <AllShown {...{ location, shown, isFiltered, canRun }} />;
  const part = selected.length > 0 ? selected : isFiltered ? shown : undefined;
  const { text, selection } = runOfJob(job, part);
  return (
    <div className="selection-bar">
      <LaunchButtons
        text={text}
        spec={{ location, selection }}
        partitionings={[job.partitions]}
        canRun={canRun}
        disabled={selection.ops?.length === 0 || selection.assets?.length === 0}
      >
        {selected.length > 0 && (
          <IconButton icon="close" label="Clear the selection" onPress={onClear} />
        )}
      </LaunchButtons>
      {hidden}
      {children}
    </div>
  );
}

function AllShown(props: {
  location: CodeLocation;
  shown: Card[];
  isFiltered: boolean;
  canRun: boolean;
}): ReactNode {
  const nodes = nodesOf(props.shown).filter(isRunnable);
  const count = formatNumber(nodes.length);
  return (
    <div className="selection-bar">
      <LaunchButtons
        text={props.isFiltered ? `Materialize ${count} shown` : `Materialize all ${count}`}
        spec={{
          location: props.location,
          selection: { kind: "assets", keys: nodes.map(({ key }) => key) },
        }}
        partitionings={nodes.map(({ asset }) => asset.partitions)}
        canRun={props.canRun}
        disabled={nodes.length === 0}
      />
      <span className="muted graph-hint">Click to select. Double-click for the source.</span>
    </div>
  );
}

function nodesOf(cards: Card[]): AssetNode[] {
  return cards.flatMap(({ subject }) => (subject.kind === "asset" ? subject.node : []));
}
