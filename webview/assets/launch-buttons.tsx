import type { ReactNode } from "react";
import type { Partitioning } from "../../common/model/graph.ts";
import { canShareRun } from "../../common/model/partitions.ts";
import type { RunSpec } from "../../common/model/run.ts";
import { invoke } from "../extension-link/actions.ts";
import { Button, IconButton } from "../toolkit.tsx";

type SpecCommand = `daglens.${"launchPartition" | "showPartitions" | "launchForm" | "debug"}`;

/** Every way to start one spec: at once, for a chosen partition, with config, or in the debugger. */
export function LaunchButtons(props: {
  text: string;
  spec: RunSpec;
  /** How the job, or each of the assets, is partitioned. */
  partitionings: (Partitioning | undefined)[];
  canRun: boolean;
  disabled?: boolean;
  children?: ReactNode;
}): ReactNode {
  const { spec, disabled } = props;
  if (!props.canRun) return <span className="muted">Trust this folder to run its code.</span>;
  const partitioned = props.partitionings.some(Boolean);
  // Source tells only the kind for sure. Dagster refuses the rest, and the refusal offers a backfill.
  const kinds = props.partitionings.map((each) =>
    each?.kind === "unknown" ? undefined : each?.kind,
  );
  const also = (icon: string, label: string, command: SpecCommand): ReactNode => (
    <IconButton {...{ icon, label, disabled }} onPress={() => invoke(command, spec)} />
  );
  const partitions = also("table", "Partitions and backfills", "daglens.showPartitions");
  if (!canShareRun(kinds)) {
    return (
      <div className="toolbar launch-buttons">
        <Button
          primary
          icon="play"
          title="These assets are partitioned differently, so they cannot share a run."
          onPress={() => invoke("daglens.backfill", spec)}
        >
          Backfill…
        </Button>
        {partitions}
      </div>
    );
  }
  return (
    <div className="toolbar launch-buttons">
      <Button
        primary
        icon="play"
        disabled={disabled}
        onPress={() => invoke("daglens.launch", spec)}
      >
        {props.text}
      </Button>
      {spec.selection.kind === "assets" && (
        <IconButton
          icon="sync"
          label="Materialize only what is outdated"
          disabled={disabled}
          onPress={() => invoke("daglens.launchOutdated", { spec })}
        />
      )}
      {partitioned && also("calendar", "Choose a partition…", "daglens.launchPartition")}
      {partitioned && partitions}
      {also("settings", "Launch with config…", "daglens.launchForm")}
      {also("debug-alt", "Debug", "daglens.debug")}
      {props.children}
    </div>
  );
}
