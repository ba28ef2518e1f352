import { useState, type ReactNode } from "react";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { invoke } from "../extension-link/actions.ts";
import { Link } from "../parts/link.tsx";
import { formatNumber } from "../plain/format.ts";
import { Checkbox, Icon, IconButton } from "../toolkit.tsx";
import { isRunnable, reachIn, type AssetIndex } from "./asset-index.ts";
import { LaunchButtons } from "./launch-buttons.tsx";

/** Runs the selected assets, with or without all that lies upstream or downstream of them. */
export function SelectionBar(props: {
  location: CodeLocation;
  index: AssetIndex;
  selected: AssetKey[];
  canRun: boolean;
  onClear: () => void;
  children?: ReactNode;
}): ReactNode {
  const { location, index, selected } = props;
  const [upstream, setUpstream] = useState(false);
  const [downstream, setDownstream] = useState(false);
  const wanted = new Set([
    ...(upstream ? reachIn(index, selected, "upstream") : []),
    ...selected,
    ...(downstream ? reachIn(index, selected, "downstream") : []),
  ]);
  const keys = [...wanted].filter((key) => isRunnable(index.get(key)));
  const only = selected.length === 1 ? selected[0] : undefined;
  return (
    <div className="selection-bar" role="toolbar" aria-label="Selection">
      <LaunchButtons
        text={`Materialize ${formatNumber(keys.length)}`}
        spec={{ location, selection: { kind: "assets", keys } }}
        partitionings={keys.map((key) => index.get(key)?.asset.partitions)}
        canRun={props.canRun}
        disabled={keys.length === 0}
      >
        {only !== undefined && (
          <IconButton
            icon="info"
            label={`Details of ${only}`}
            onPress={() => invoke("daglens.showAsset", { location, asset: only })}
          />
        )}
      </LaunchButtons>
      <div className="toolbar selection-options">
        <Checkbox label="Upstream" value={upstream} onChange={setUpstream} />
        <Checkbox label="Downstream" value={downstream} onChange={setDownstream} />
        <span className="spacer" />
        <IconButton icon="close" label="Clear the selection" onPress={props.onClear} />
      </div>
      {props.children}
    </div>
  );
}

/** A filter never changes the selection, so what it hides of that has to be said. */
export function HiddenSelection({
  count,
  onDrop,
}: {
  count: number;
  onDrop: () => void;
}): ReactNode {
  if (count === 0) return null;
  return (
    <div className="toolbar hidden-selection" role="status" aria-label="Hidden selection">
      <Icon name="eye-closed" tone="warning" />
      {formatNumber(count)} selected {count === 1 ? "is" : "are"} hidden by the filter.
      <Link onPress={onDrop}>Deselect {count === 1 ? "it" : "them"}</Link>
    </div>
  );
}
