import type { ReactNode } from "react";
import type { BackfillId, BackfillSummary } from "../../common/model/backfill.ts";
import type { MatrixRequest } from "../../common/protocol/partitions.ts";
import { PageHead } from "../parts/page-head.tsx";
import { formatMoment } from "../plain/format.ts";
import { Button, Dropdown, IconButton } from "../toolkit.tsx";
import type { Load } from "./use-load.ts";

const maxNamesInTitle = 3;

export function PartitionsHead(props: {
  shown: MatrixRequest;
  backfills: BackfillSummary[];
  load: Load;
  onFilter: (id: BackfillId | undefined) => void;
  /** Undefined while there is nothing to backfill. */
  onBackfill: (() => void) | undefined;
}): ReactNode {
  const { shown, backfills, load, onBackfill } = props;
  const filter = shown.backfill ?? "all";
  const options = backfills.map(({ id, title, startedAt }) => ({
    value: id,
    text: `Backfill of ${title}, ${formatMoment(startedAt)}`,
  }));
  return (
    <PageHead title={titleOf(shown)}>
      {backfills.length > 0 && (
        <Dropdown<BackfillId | "all">
          label="Show the runs of"
          value={filter}
          options={[{ value: "all", text: "All runs" }, ...options]}
          onChange={(value) =>
            value !== filter && props.onFilter(value === "all" ? undefined : value)
          }
        />
      )}
      {load.start && (
        <>
          <Button primary disabled={!onBackfill} onPress={() => onBackfill?.()}>
            Backfill…
          </Button>
          <IconButton
            icon="refresh"
            label="Load the definitions again"
            disabled={load.isLoading}
            onPress={load.start}
          />
        </>
      )}
    </PageHead>
  );
}

function titleOf({ selection }: MatrixRequest): string {
  if (selection?.kind === "job" && selection.name) return selection.name;
  const isShort = selection?.kind === "assets" && selection.keys.length <= maxNamesInTitle;
  return isShort ? selection.keys.join(", ") : "Partitions";
}
