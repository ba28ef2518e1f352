import type { ReactNode } from "react";
import type { Metadata, MetadataValue } from "../../common/model/metadata.ts";
import { host } from "../host/connection.ts";
import { formatNumber, valueInWords } from "./format.ts";
import { Grid } from "./grid.tsx";
import { Link, WebLink } from "./link.tsx";
import { Markdown } from "./markdown.tsx";

/** Names beside values. Entries with no value are left out. */
export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="facts">
      {facts.map(
        ([name, value]) =>
          Boolean(value) && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** Each value by its type. A number that differs from the one in `before` says what that was. */
export function MetadataList(props: { metadata: Metadata; before?: Metadata }): ReactNode {
  const facts = Object.entries(props.metadata).map<[string, ReactNode]>(([name, entry]) => {
    const old = props.before?.[name];
    const changed = entry.kind === "number" && old?.kind === "number" && old.value !== entry.value;
    return [
      name,
      <>
        <Value name={name} entry={entry} />
        {changed && <span className="muted">, was {formatNumber(old.value)}</span>}
      </>,
    ];
  });
  return <Facts facts={facts} />;
}

function Value({ name, entry }: { name: string; entry: MetadataValue }): ReactNode {
  switch (entry.kind) {
    case "table":
      return <Grid label={name} table={entry.value} />;
    case "markdown":
      return <Markdown text={entry.value} />;
    case "json":
      return <pre>{entry.value}</pre>;
    case "url":
      return <WebLink url={entry.value}>{entry.value}</WebLink>;
    case "path":
    case "text":
      // Dagster only calls a value a path if it is given as one, and a plain string is more usual.
      return isLocalPath(entry.value) ? (
        <Link title="Open" onPress={() => void host.openFile({ file: entry.value })}>
          {entry.value}
        </Link>
      ) : (
        entry.value
      );
    default:
      return valueInWords(entry);
  }
}

function isLocalPath(text: string): boolean {
  return /^(\/(?!\/)|[A-Za-z]:[\\/])[^\n]+$/.test(text);
}
