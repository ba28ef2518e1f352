/** The first rows of an asset's value. */
import { useCallback, useState, type ReactNode } from "react";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Materialization } from "../../common/model/asset-status.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { counted } from "../../common/model/counted.ts";
import type { Preview } from "../../common/protocol/runner.ts";
import { valueOf } from "../host/answer.ts";
import { host } from "../host/connection.ts";
import { useStatuses } from "../host/live.ts";
import { useAnswer } from "../host/use-answer.ts";
import { Grid } from "../parts/grid.tsx";
import { Banner, Failure, Loading, Placeholder } from "../parts/notice.tsx";
import { PageHead } from "../parts/page-head.tsx";
import { PartitionField } from "../parts/partition-field.tsx";
import { withShortPaths } from "../plain/local-file.ts";
import { Button, Icon, IconButton } from "../toolkit.tsx";

export function PreviewPage(props: {
  location: CodeLocation;
  asset: AssetKey;
  partition?: string;
}): ReactNode {
  const { location, asset } = props;
  const [partition, setPartition] = useState(props.partition);
  const [typed, setTyped] = useState<string>();

  const status = useStatuses(location.root).get(asset);
  const [preview, reload] = useAnswer(
    useCallback(
      () => valueOf(host.preview({ location, asset, partition })),
      [location, asset, partition],
    ),
  );
  const shown = preview.state === "ready" ? preview.value.partition : undefined;
  const partitioned = status?.latest?.partition !== undefined;
  const [keys] = useAnswer(
    useCallback(
      async (): Promise<string[]> =>
        partitioned
          ? valueOf(host.partitionKeys({ location, selection: { kind: "assets", keys: [asset] } }))
          : [],
      [location, asset, partitioned],
    ),
  );

  return (
    <main className="page">
      <PageHead
        icon={<Icon name="table" />}
        title={asset}
        note={
          <span role="status">
            {preview.state === "ready"
              ? withShortPaths(location.root, describePreview(preview.value))
              : "Preview"}
          </span>
        }
      >
        {keys.state === "ready" && keys.value.length > 0 && (
          <PartitionField
            keys={keys.value}
            value={typed ?? partition ?? shown ?? ""}
            onChange={(key) => {
              setTyped(key);
              if (keys.value.includes(key)) setPartition(key);
            }}
          />
        )}
        <IconButton icon="refresh" label="Load again" onPress={reload} />
      </PageHead>
      {preview.state === "ready" && status?.latest && (
        <NewerData latest={status.latest} partition={shown} onReload={reload} />
      )}
      {preview.state === "loading" && <Loading>Loading the value…</Loading>}
      {preview.state === "failed" && (
        <Failure title="There is nothing to preview" message={preview.message} onRetry={reload} />
      )}
      {preview.state === "ready" &&
        (preview.value.table.columns.length > 0 ? (
          <Grid label={`Rows of ${asset}`} table={preview.value.table} />
        ) : (
          <Placeholder icon="table" title="The value is empty" />
        ))}
    </main>
  );
}

/** Appears with the rows, and so knows which materialization they are from. */
function NewerData(props: {
  latest: Materialization;
  partition: string | undefined;
  onReload: () => void;
}): ReactNode {
  const { latest, partition } = props;
  const [shownAt] = useState(latest.at);
  const [isStale, setStale] = useState(false);
  if (!isStale && latest.at > shownAt && latest.partition === partition) setStale(true);
  return (
    isStale && (
      <Banner tone="stale" action={<Button onPress={props.onReload}>Show the new rows</Button>}>
        It has been materialized again.
      </Banner>
    )
  );
}

function describePreview({ table, truncated, source }: Preview): string {
  const rows = `${truncated ? "First " : ""}${counted(table.rows.length, "row")}`;
  return `${rows}, ${counted(table.columns.length, "column")}, from ${source}`;
}
