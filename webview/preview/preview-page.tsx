/** An asset's value, for one partition at a time. */
import { useId, useState, type ReactNode } from "react";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { counted } from "../../common/model/counted.ts";
import type { Preview } from "../../common/protocol/tables.ts";
import { extension } from "../extension-link/connection.ts";
import { useStatuses } from "../extension-link/live.ts";
import { useCodeQuery, useHistory } from "../extension-link/queries.ts";
import { CompareButton } from "../parts/compare-button.tsx";
import { Banner, Failure, Loading } from "../parts/notice.tsx";
import { PageHead } from "../parts/page-head.tsx";
import { PartitionField } from "../parts/partition-field.tsx";
import { withShortPaths } from "../plain/local-file.ts";
import { Button, Icon, IconButton } from "../toolkit.tsx";
import { ValueView } from "./value-view.tsx";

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
  const shown = preview.isSuccess ? preview.data.copy.partition : undefined;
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
        {status?.latest && !status.latest.observed && (
          <CompareButton
            spec={{
              location,
              selection: { kind: "assets", keys: [asset] },
              partition: shown === undefined ? undefined : { kind: "key", key: shown },
            }}
          />
        )}
        <IconButton icon="refresh" label="Load again" onPress={reload} />
      </PageHead>
      {!preview.isPending && (
        <NewerData
          key={Math.max(preview.dataUpdatedAt, preview.errorUpdatedAt)}
          {...{ location, asset }}
          partition={shown ?? partition}
          onReload={reload}
        />
      )}
      {preview.isPending && <Loading>Loading the value…</Loading>}
      {preview.isError && (
        <Failure
          title="There is nothing to preview"
          message={preview.error.message}
          onRetry={reload}
        />
      )}
      <ValueView
        root={location.root}
        preview={preview.isSuccess ? preview.data : undefined}
        onReload={reload}
      />
    </main>
  );
}

/** Appears with the rows, or with the reason that there are none, and tells of any data after them. */
function NewerData(props: {
  location: CodeLocation;
  asset: AssetKey;
  /** With none, data for any partition counts. */
  partition: string | undefined;
  onReload: () => void;
}): ReactNode {
  const { asset, partition } = props;
  const { root } = props.location;
  const builtAt = useHistory(root, ["built", useId()], async () => {
    const { materializations } = await extension.assetHistory({ root, asset, partition });
    return materializations.find(({ observed }) => !observed)?.at ?? 0;
  }).data;
  const [shownAt, setShownAt] = useState<number>();
  if (shownAt === undefined && builtAt !== undefined) setShownAt(builtAt);
  if (builtAt === undefined || shownAt === undefined || builtAt <= shownAt) return null;
  return (
    <Banner tone="stale" action={<Button onPress={props.onReload}>Show the new rows</Button>}>
      It has been materialized{shownAt > 0 && " again"}.
    </Banner>
  );
}

function describePreview({ copy: { rows, columns, source } }: Preview): string {
  return `${counted(rows, "row")}, ${counted(columns.length, "column")}, from ${source}`;
}
