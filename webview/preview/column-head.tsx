/** Over a column: its name, type, nulls, distinct count and histogram. */
import type { ReactNode } from "react";
import type { ColumnProfile } from "../../common/model/table-view.ts";
import { columnTitle, describeMissing } from "../../common/model/table-words.ts";
import { Icon } from "../toolkit.tsx";
import { Histogram, type OnFilter } from "./histogram.tsx";
import { useProfile, type View } from "./reading.ts";

export const headHeight = 118;

export function ColumnHead(props: {
  view: View;
  column: number;
  hasRows: boolean;
  onSort: (adds: boolean) => void;
  onInspect: () => void;
  onFilter: OnFilter;
}): ReactNode {
  const { view, column } = props;
  const { data, error, isPlaceholderData } = useProfile(view, column, props.hasRows);
  const title = columnTitle(view.copy.columns, column);
  const type = view.copy.columns[column]?.type;
  const rank = view.sort.findIndex((each) => each.column === column);
  const arrow = view.sort[rank]?.descending ? "arrow-down" : "arrow-up";
  // The grid takes the keys, so these are for the mouse alone.
  return (
    <div className="column-head">
      <div className="column-name">
        <b
          title={`${title}\nClick to sort. Shift adds it to the sort.`}
          onClick={({ shiftKey }) => props.onSort(shiftKey)}
        >
          <span>{title}</span>
          <span className="column-tool" data-on={rank >= 0} aria-hidden>
            <Icon name={arrow} />
            {rank >= 0 && view.sort.length > 1 && rank + 1}
          </span>
        </b>
        <span
          className="column-tool"
          data-on={view.filters.some((each) => each.column === column)}
          title="Filter and details"
          aria-hidden
          onClick={props.onInspect}
        >
          <Icon name="filter" />
        </span>
      </div>
      <small title={type}>{type}</small>
      {data && (
        <div className="column-profile" data-old={isPlaceholderData}>
          <Histogram profile={data} column={column} onFilter={props.onFilter} />
          <Counts profile={data} />
        </div>
      )}
      {error && <small title={error.message}>no profile</small>}
    </div>
  );
}

function Counts({ profile }: { profile: ColumnProfile }): ReactNode {
  const missing = describeMissing(profile);
  return (
    <>
      <small>{profile.distinct.toLocaleString("en")} distinct</small>
      <small title={missing} data-missing={profile.nulls + profile.nans > 0}>
        {missing}
      </small>
    </>
  );
}
