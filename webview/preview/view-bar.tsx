/** Above the grid: the search, and each filter and sort that is in force. */
import { useEffect, useState, type ReactNode } from "react";
import type { NamedColumn } from "../../common/model/table-copy.ts";
import type { Filter, Sort } from "../../common/model/table-view.ts";
import { columnTitle, describeFilter } from "../../common/model/table-words.ts";
import { Icon, TextField } from "../toolkit.tsx";

/** What the user has asked of the table. It outlasts a reload that brings the same columns. */
export interface Choices {
  search: string;
  filters: Filter[];
  sort: Sort[];
}

const typingPauseMs = 250;

export function ViewBar(props: {
  columns: NamedColumn[];
  choices: Choices;
  onChange: (change: Partial<Choices>) => void;
  children: ReactNode;
}): ReactNode {
  const { columns, onChange } = props;
  const { search, filters, sort } = props.choices;
  const [typed, setTyped] = useState(search);
  useEffect(() => {
    if (typed === search) return;
    const timer = setTimeout(() => onChange({ search: typed }), typingPauseMs);
    return () => clearTimeout(timer);
  }, [typed, search, onChange]);
  return (
    <div className="toolbar view-bar">
      <TextField
        icon="search"
        label="Search all columns"
        placeholder="Search all columns"
        value={typed}
        onChange={setTyped}
      />
      {filters.map((filter, at) => (
        <Chip
          key={at}
          icon="filter"
          text={describeFilter(columns, filter)}
          what="filter"
          onRemove={() => onChange({ filters: filters.toSpliced(at, 1) })}
        />
      ))}
      {sort.map(({ column, descending }, at) => (
        <Chip
          key={column}
          icon={descending ? "arrow-down" : "arrow-up"}
          text={columnTitle(columns, column)}
          what="sort by"
          onRemove={() => onChange({ sort: sort.toSpliced(at, 1) })}
        />
      ))}
      <span className="spacer" />
      {props.children}
    </div>
  );
}

function Chip(props: {
  icon: string;
  text: string;
  what: string;
  onRemove: () => void;
}): ReactNode {
  const label = `Remove the ${props.what} ${props.text}`;
  return (
    <button className="view-chip" aria-label={label} title={label} onClick={props.onRemove}>
      <Icon name={props.icon} />
      <span>{props.text}</span>
      <Icon name="close" />
    </button>
  );
}
