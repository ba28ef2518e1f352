/** One table's difference: a summary and the key, above its rows and its columns. */
import { useState, type ReactNode } from "react";
import { describeSize, describeValue, differs } from "../../common/model/comparison-words.ts";
import {
  rowKinds,
  type RowKind,
  type ValueComparison,
  type ValueDifference,
} from "../../common/model/comparison.ts";
import { fewOf } from "../../common/model/few-of.ts";
import { extension } from "../extension-link/connection.ts";
import { useAction } from "../extension-link/use-action.ts";
import { Banner, Loading, Placeholder } from "../parts/notice.tsx";
import { Tabs } from "../toolkit.tsx";
import { ColumnList } from "./column-list.tsx";
import { KeyPicker } from "./key-picker.tsx";
import type { Address } from "./reading.ts";
import { RowGrid } from "./row-grid.tsx";

const tabNames: Record<RowKind, string> = {
  changed: "Changed",
  added: "Added",
  removed: "Removed",
};
const columnsTab = "Columns";

export function TableView(props: {
  address: Omit<Address, "key">;
  table: ValueDifference & { kind: "table" };
  onRekeyed: (value: ValueComparison) => void;
}): ReactNode {
  const { table } = props;
  const address = { ...props.address, key: table.key };
  const rekeying = useAction();
  const rekey = (key: string[]): void => {
    if (!rekeying.busy)
      rekeying.start(extension.compareByKey({ ...address, key }), props.onRekeyed);
  };
  const touched = table.columns.filter(({ changed }) => changed > 0).map(({ name }) => name);

  return (
    <>
      <section className="comparison-summary">
        <h2 role="status">{describeValue(table)}</h2>
        {differs(table) && !table.isFirst && (
          <p className="muted">
            {describeSize(table)}
            {touched.length > 0 && `, with changed cells in ${fewOf(touched, 5)}`}
          </p>
        )}
        {!table.isFirst && <KeyPicker table={table} onChange={rekey} />}
      </section>
      {rekeying.problem && <Banner tone="bad">{rekeying.problem}</Banner>}
      {rekeying.busy ? (
        <Loading>Comparing…</Loading>
      ) : differs(table) ? (
        <Details key={JSON.stringify(table.key)} {...{ address, table }} />
      ) : (
        <Placeholder icon="check" tone="good" title="The same rows as before" />
      )}
    </>
  );
}

function Details(props: {
  address: Address;
  table: ValueDifference & { kind: "table" };
}): ReactNode {
  const { rows } = props.table;
  const kinds = new Map(
    rowKinds
      .filter((kind) => rows[kind] > 0)
      .map((kind) => [`${tabNames[kind]} (${rows[kind].toLocaleString("en")})`, kind]),
  );
  const names = [...kinds.keys(), columnsTab];
  const [tab, setTab] = useState(names[0] ?? columnsTab);
  const kind = kinds.get(tab);
  return (
    <Tabs label="Differences" names={names} value={tab} onChange={setTab}>
      {kind ? <RowGrid key={kind} kind={kind} {...props} /> : <ColumnList {...props} />}
    </Tabs>
  );
}
