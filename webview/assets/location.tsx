/** What the lineage panel and the graph say about code locations as a whole. */
import { useState, type ReactNode } from "react";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { AnalysedLocation } from "../../common/protocol/language-server.ts";
import { extension } from "../extension-link/connection.ts";
import { Link } from "../parts/link.tsx";
import { Banner, Placeholder } from "../parts/notice.tsx";
import { fileName } from "../plain/format.ts";
import { Button, Dropdown } from "../toolkit.tsx";

export function LocationPicker(props: {
  locations: AnalysedLocation[];
  value: AnalysedLocation;
  onChange: (chosen: AnalysedLocation) => void;
}): ReactNode {
  if (props.locations.length < 2) return null;
  const byId = new Map(props.locations.map((each) => [locationId(each.location), each]));
  return (
    <Dropdown
      label="Code location"
      value={locationId(props.value.location)}
      options={[...byId].map(([value, { location }]) => ({ value, text: location.name }))}
      onChange={(id) => props.onChange(byId.get(id) ?? props.value)}
    />
  );
}

export function BrokenFiles({ files }: { files: string[] }): ReactNode {
  return files.map((file) => (
    <Banner key={file} tone="warning">
      <Link onPress={() => void extension.openFile({ file })}>{fileName(file)}</Link> has a syntax
      error. Showing its last good definitions.
    </Banner>
  ));
}

/** An import can take many seconds, so the button says that it is under way. */
export function LoadButton({ location }: { location: CodeLocation }): ReactNode {
  const [busy, setBusy] = useState(false);
  const load = (): void => {
    setBusy(true);
    void extension.load(location).finally(() => setBusy(false));
  };
  return (
    <Button
      icon={busy ? "loading" : undefined}
      disabled={busy}
      title="Imports your code"
      onPress={load}
    >
      Load with Dagster
    </Button>
  );
}

export function NoDefinitions(): ReactNode {
  return (
    <Placeholder icon="type-hierarchy-sub" title="No assets yet">
      <p>
        Write an <code>@asset</code> function in a Python file. It appears here as you type.
      </p>
    </Placeholder>
  );
}
