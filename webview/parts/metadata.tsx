import type { ReactNode } from "react";
import type { Metadata, MetadataValue } from "../../common/model/metadata.ts";
import { extension } from "../extension-link/connection.ts";
import { valueInWords } from "../plain/format.ts";
import { localFile, withShortPaths } from "../plain/local-file.ts";
import { Facts } from "./facts.tsx";
import { Grid } from "./grid.tsx";
import { Link, WebLink } from "./link.tsx";
import { Markdown } from "./markdown.tsx";

/** Each value by its type. A number that differs from the one in `before` says what that was. */
export function MetadataList(props: {
  root: string;
  metadata: Metadata;
  before?: Metadata;
}): ReactNode {
  const facts = Object.entries(props.metadata).map<[string, ReactNode]>(([name, entry]) => {
    const old = props.before?.[name];
    const changed = entry.kind === "number" && old?.kind === "number" && old.value !== entry.value;
    return [
      name,
      <>
        <Value root={props.root} name={name} entry={entry} />
        {changed && <span className="muted">, was {old.value}</span>}
      </>,
    ];
  });
  return <Facts facts={facts} />;
}

function Value({
  root,
  name,
  entry,
}: {
  root: string;
  name: string;
  entry: MetadataValue;
}): ReactNode {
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
    case "text": {
      const file = localFile(root, name, entry.value);
      if (file === undefined) return entry.value;
      return (
        <Link title={`Open ${file}`} onPress={() => void extension.openFile({ file })}>
          {withShortPaths(root, entry.value)}
        </Link>
      );
    }
    default:
      return valueInWords(entry);
  }
}
