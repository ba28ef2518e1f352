import { useState, type ReactNode } from "react";
import type { Materialization } from "../../common/model/asset-status.ts";
import { Link, RunLink } from "../parts/link.tsx";
import { MetadataList } from "../parts/metadata.tsx";
import { formatMoment, metadataInWords } from "../plain/format.ts";
import { withShortPaths } from "../plain/local-file.ts";

const pageSize = 10;

/** Past materializations, newest first. Each unfolds to its metadata, and leads to its run. */
export function History({
  root,
  entries,
}: {
  root: string;
  entries: Materialization[];
}): ReactNode {
  const [limit, setLimit] = useState(pageSize);
  return (
    <div>
      {entries.slice(0, limit).map((entry, position) => (
        <Entry key={`${entry.at} ${entries.length - position}`} root={root} entry={entry} />
      ))}
      {entries.length > limit && (
        <Link onPress={() => setLimit(limit + 5 * pageSize)}>
          Show {entries.length - limit} more
        </Link>
      )}
    </div>
  );
}

function Entry({ root, entry }: { root: string; entry: Materialization }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details
      className="history-entry"
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <RunLink root={root} run={entry.run}>
          {formatMoment(entry.at)}
        </RunLink>
        {entry.observed && <span className="muted">observed</span>}
        {entry.partition !== undefined && <b>{entry.partition}</b>}
        <span>{withShortPaths(root, metadataInWords(entry.metadata))}</span>
      </summary>
      {open && <MetadataList root={root} metadata={entry.metadata} />}
    </details>
  );
}
