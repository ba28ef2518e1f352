import { useState, type ReactNode } from "react";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { RunSpec } from "../../common/model/run.ts";
import { invoke } from "../host/actions.ts";
import { formatNumber } from "../parts/format.ts";
import { Button, Checkbox, IconButton } from "../toolkit.tsx";
import { isRunnable, reach, type AssetIndex } from "./asset-index.ts";

/** Runs the selected assets, with or without all that lies upstream or downstream of them. */
export function SelectionBar(props: {
  location: CodeLocation;
  index: AssetIndex;
  selected: AssetKey[];
  canRun: boolean;
  onClear: () => void;
}): ReactNode {
  const { location, index, selected } = props;
  const [upstream, setUpstream] = useState(false);
  const [downstream, setDownstream] = useState(false);
  const wanted = new Set([
    ...(upstream ? reach(index, selected, "upstream") : []),
    ...selected,
    ...(downstream ? reach(index, selected, "downstream") : []),
  ]);
  const keys = [...wanted].filter((key) => isRunnable(index.get(key)));
  const only = selected.length === 1 ? selected[0] : undefined;
  return (
    <div className="selection-bar" role="toolbar" aria-label="Selection">
      <LaunchButtons
        text={`Materialize ${formatNumber(keys.length)}`}
        spec={{ location, selection: { kind: "assets", keys } }}
        partitioned={keys.some((key) => index.get(key)?.asset.partitions)}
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
    </div>
  );
}

/** Every way to start one spec: at once, for a chosen partition, with config, or in the debugger. */
export function LaunchButtons(props: {
  text: string;
  spec: RunSpec;
  partitioned: boolean;
  canRun: boolean;
  disabled?: boolean;
  children?: ReactNode;
}): ReactNode {
  const { spec, disabled } = props;
  if (!props.canRun) return <span className="muted">Trust this folder to run its code.</span>;
  return (
    <div className="toolbar launch-buttons">
      {" "}
      <Button
        primary
        icon="play"
        disabled={disabled}
        onPress={() => invoke("daglens.launch", spec)}
      >
        {props.text}
      </Button>
      {props.partitioned && (
        <IconButton
          icon="calendar"
          label="Choose a partition…"
          disabled={disabled}
          onPress={() => invoke("daglens.launchPartition", spec)}
        />
      )}
      {props.partitioned && (
        <IconButton
          icon="table"
          label="Partitions and backfills"
          disabled={disabled}
          onPress={() => invoke("daglens.showPartitions", spec)}
        />
      )}
      <IconButton
        icon="settings"
        label="Launch with config…"
        disabled={disabled}
        onPress={() => invoke("daglens.launchForm", spec)}
      />
      <IconButton
        icon="debug-alt"
        label="Debug"
        disabled={disabled}
        onPress={() => invoke("daglens.debug", spec)}
      />
      {props.children}
    </div>
  );
}
