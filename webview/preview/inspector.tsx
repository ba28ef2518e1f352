/** Beside the grid: the active cell in full, and its column's filter and profile. */
import { useState, type ReactNode } from "react";
import { specialOf, visibleLine, visibleLines } from "../../common/model/cell-text.ts";
import type { Cell, CopyColumn } from "../../common/model/table-copy.ts";
import { Filter, type ColumnProfile } from "../../common/model/table-view.ts";
import { columnTitle, share, takesValue, testWords } from "../../common/model/table-words.ts";
import { extension } from "../extension-link/connection.ts";
import { CellValue } from "../parts/data-grid/cell-value.tsx";
import type { Place } from "../parts/data-grid/geometry.ts";
import { Button, Dropdown, IconButton, TextField } from "../toolkit.tsx";
import { BarList, type OnFilter } from "./histogram.tsx";
import { useProfile, useWholeCell, type View } from "./reading.ts";

const longestShown = 100_000;

export function Inspector(props: {
  view: View;
  place: Place;
  cell: Cell | undefined;
  hasRows: boolean;
  onColumn: (column: number) => void;
  onFilter: OnFilter;
  onClose: () => void;
}): ReactNode {
  const { view, place, onFilter } = props;
  const { columns } = view.copy;
  const cell = useWholeCell(view, place, props.cell);
  const column = columns[place.column];
  if (!column) return null;
  return (
    <aside
      className="inspector"
      aria-label="Column and cell"
      onKeyDown={({ key }) => key === "Escape" && props.onClose()}
    >
      <header>
        <select
          aria-label="Column"
          value={place.column}
          onChange={({ target }) => props.onColumn(Number(target.value))}
        >
          {columns.map((_, at) => (
            <option key={at} value={at}>
              {columnTitle(columns, at)}
            </option>
          ))}
        </select>
        <IconButton icon="close" label="Close" onPress={props.onClose} />
      </header>
      <FilterForm key={place.column} {...{ column, onFilter }} position={place.column} />
      {cell !== undefined && <WholeCell {...{ cell, column, onFilter }} position={place.column} />}
      <Profile key={`profile ${place.column}`} {...props} column={column} />
    </aside>
  );
}

interface AboutColumn {
  column: CopyColumn;
  position: number;
  onFilter: OnFilter;
}

function FilterForm({ column, position, onFilter }: AboutColumn): ReactNode {
  const isText = column.kind === "text" || column.kind === "other";
  const [test, setTest] = useState<Filter["test"]>(isText ? "contains" : "=");
  const [value, setValue] = useState("");
  const add = (): void => onFilter([{ column: position, test, value }]);
  return (
    <div className="filter-form" role="group" aria-label="New filter">
      <Dropdown
        label="Test"
        value={test}
        onChange={setTest}
        options={Filter.shape.test.options.map((it) => ({ value: it, text: testWords[it] }))}
      />
      {takesValue(test) && (
        <div onKeyDown={({ key }) => key === "Enter" && add()}>
          <TextField label="Value" placeholder="Value" value={value} onChange={setValue} />
        </div>
      )}
      <Button onPress={add}>Filter</Button>
    </div>
  );
}

function WholeCell({ cell, column, position, onFilter }: AboutColumn & { cell: Cell }): ReactNode {
  const filter = (keeps: boolean): void => {
    const tests = cell === null ? (["null", "not null"] as const) : (["=", "!="] as const);
    onFilter([{ column: position, test: tests[keeps ? 0 : 1], value: cell ?? "" }]);
  };
  return (
    <section aria-label="Cell">
      <header>
        <h2>Cell</h2>
        <IconButton icon="filter" label="Keep rows with this value" onPress={() => filter(true)} />
        <IconButton
          icon="exclude"
          label="Hide rows with this value"
          onPress={() => filter(false)}
        />
        <IconButton
          icon="copy"
          label="Copy the exact value"
          onPress={() => void extension.copyText(cell ?? "")}
        />
      </header>
      <pre tabIndex={0}>
        {cell === null || specialOf(cell, column.kind) ? (
          <CellValue cell={cell} kind={column.kind} />
        ) : (
          visibleLines(cell.slice(0, longestShown)) + (cell.length > longestShown ? "…" : "")
        )}
      </pre>
    </section>
  );
}

function Profile(props: {
  view: View;
  place: Place;
  column: CopyColumn;
  hasRows: boolean;
  onFilter: OnFilter;
}): ReactNode {
  const { data, error, isPlaceholderData } = useProfile(
    props.view,
    props.place.column,
    props.hasRows,
  );
  const facts = [["Type", props.column.type], ...(data ? factsOf(data) : [])];
  const { kind, bars = [] } = data?.histogram ?? {};
  const isAll = kind === "values" && bars.length === data?.distinct;
  return (
    <section aria-label="Profile" className="column-profile" data-old={isPlaceholderData}>
      <h2>{props.view.filters.length > 0 ? "Of the rows shown" : "Column"}</h2>
      <dl className="facts">
        {facts.map(([name, text]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
      {error && <p role="alert">{error.message}</p>}
      {data && bars.length > 0 && (
        <>
          <h2>{kind === "ranges" ? "Ranges" : isAll ? "Values" : "Commonest values"}</h2>
          <BarList profile={data} column={props.place.column} onFilter={props.onFilter} />
        </>
      )}
    </section>
  );
}

function factsOf({ rows, nulls, nans, distinct, min, max, mean }: ColumnProfile): string[][] {
  const part = (count: number): string => `${count.toLocaleString("en")} (${share(count, rows)})`;
  const short = (text?: string): string | undefined => text && visibleLine(text.slice(0, 100));
  return Object.entries({
    Nulls: part(nulls),
    NaN: nans > 0 ? part(nans) : undefined,
    Distinct: distinct.toLocaleString("en"),
    Least: short(min),
    Greatest: short(max),
    Mean: mean === undefined ? undefined : String(Number(mean.toPrecision(8))),
  }).flatMap(([name, text]) => (text ? [[name, text]] : []));
}
