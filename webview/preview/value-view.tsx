/** A value that has been copied: as a table or, for a plain Python value, also as it prints. */
import { useCallback, useState, type ReactNode } from "react";
import { visibleLines } from "../../common/model/cell-text.ts";
import type { Preview } from "../../common/protocol/tables.ts";
import { Placeholder } from "../parts/notice.tsx";
import { Tabs } from "../toolkit.tsx";
import { TableViewer } from "./table-viewer.tsx";
import type { Choices } from "./view-bar.tsx";

const noChoices: Choices = { search: "", filters: [], sort: [] };
const ways = ["Table", "Text"] as const;

/** It stays while `preview` is loaded again, and so keeps the sort and the filters. */
export function ValueView(props: {
  root: string;
  preview: Preview | undefined;
  onReload: () => void;
}): ReactNode {
  const { root, preview, onReload } = props;
  const names = JSON.stringify(preview?.copy.columns.map(({ name, kind }) => [name, kind]));
  const [chosen, setChosen] = useState({ names, choices: noChoices });
  const [way, setWay] = useState<(typeof ways)[number]>();
  // Choices name columns by their position, so they hold only for the same columns.
  const onChange = useCallback(
    (change: Partial<Choices>) =>
      setChosen((old) => ({
        names,
        choices: { ...(old.names === names ? old.choices : noChoices), ...change },
      })),
    [names],
  );
  if (!preview) return null;

  const { copy, text } = preview;
  if (copy.columns.length === 0) return <Placeholder icon="table" title="The value is empty" />;
  const choices = chosen.names === names ? chosen.choices : noChoices;
  const table = <TableViewer key={copy.id} {...{ root, preview, choices, onChange, onReload }} />;
  if (text === undefined) return table;
  const isOneLongText = copy.rows * copy.columns.length === 1 && text.includes("\n");
  const shown = way ?? (isOneLongText ? "Text" : "Table");
  return (
    <Tabs label="Ways to show the value" names={ways} value={shown} onChange={setWay}>
      {shown === "Table" ? (
        table
      ) : (
        <pre className="scroller plain-value" tabIndex={0}>
          {visibleLines(text)}
        </pre>
      )}
    </Tabs>
  );
}
