/** The first rows of an asset's value. */
import { useState, type ReactNode } from "react";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Materialization } from "../../common/model/asset-status.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { counted } from "../../common/model/counted.ts";
import type { Preview } from "../../common/protocol/runner.ts";
import { extension } from "../extension-link/connection.ts";
import { useStatuses } from "../extension-link/live.ts";
import { useCodeQuery } from "../extension-link/queries.ts";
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
  const preview = useCodeQuery([location, asset, partition], () =>
    extension.preview({ location, asset, partition }),
  );
  const { reload } = preview;
  const shown = preview.isSuccess ? preview.data.partition : undefined;
  const partitioned = status?.latest?.partition !== undefined;
  const keys = useCodeQuery(
    [location, asset],
    () => extension.partitionKeys({ location, selection: { kind: "assets", keys: [asset] } }),
    { enabled: partitioned },
  );

  return (
    <main className="page">
      <PageHead
        icon={<Icon name="table" />}
        title={asset}
        note={
          <span role="status">
            {preview.isSuccess
              ? withShortPaths(location.root, describePreview(preview.data))
              : "Preview"}
          </span>
        }
      >
        {keys.isSuccess && keys.data.length > 0 && (
          <PartitionField
            keys={keys.data}
            value={typed ?? partition ?? shown ?? ""}
            onChange={(key) => {
              setTyped(key);
              if (keys.data.includes(key)) setPartition(key);
            }}
          />
        )}
        <IconButton icon="refresh" label="Load again" onPress={reload} />
      </PageHead>
      {preview.isSuccess && status?.latest && (
        <NewerData latest={status.latest} partition={shown} onReload={reload} />
      )}
      {preview.isPending && <Loading>Loading the value…</Loading>}
      {preview.isError && (
        <Failure
          title="There is nothing to preview"
          message={preview.error.message}
          onRetry={reload}
        />
      )}
      {preview.isSuccess &&
        (preview.data.table.columns.length > 0 ? (
          <Grid label={`Rows of ${asset}`} table={preview.data.table} />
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
