/** A column's values as bars. A click on one keeps its rows. */
import type { ReactNode } from "react";
import { counted } from "../../common/model/counted.ts";
import type { Bar, ColumnProfile, Filter } from "../../common/model/table-view.ts";
import { describeBar, share } from "../../common/model/table-words.ts";

export type OnFilter = (filters: Filter[]) => void;

const longestLabel = 40;

interface Props {
  profile: ColumnProfile;
  column: number;
  onFilter: OnFilter;
}

function filtersOf(column: number, { from, to = from, isCut }: Bar): Filter[] {
  if (from === to) return [{ column, test: isCut ? "contains" : "=", value: from }];
  return [
    { column, test: ">=", value: from },
    { column, test: "<=", value: to },
  ];
}

function tallest({ histogram }: ColumnProfile): number {
  return Math.max(1, ...histogram.bars.map(({ count }) => count));
}

/** For a header. `BarList` says the same to a keyboard and a screen reader. */
export function Histogram({ profile, column, onFilter }: Props): ReactNode {
  const { kind, bars } = profile.histogram;
  const isUnique = kind === "values" && profile.distinct > bars.length && tallest(profile) === 1;
  if (isUnique) return <div className="histogram histogram-note">all unique</div>;
  return (
    <div className="histogram" data-kind={kind} aria-hidden>
      {bars.map((bar, index) => (
        <span
          key={index}
          title={
            bar.count > 0
              ? `${describeBar(bar)}\n${counted(bar.count, "row")}, ${share(bar.count, profile.rows)}`
              : undefined
          }
          onClick={() => bar.count > 0 && onFilter(filtersOf(column, bar))}
        >
          {bar.count > 0 && <span style={{ height: `${(100 * bar.count) / tallest(profile)}%` }} />}
          {kind === "values" && <i data-label={describeBar(bar).slice(0, longestLabel)} />}
        </span>
      ))}
    </div>
  );
}

export function BarList({ profile, column, onFilter }: Props): ReactNode {
  return (
    <div className="bar-list">
      {profile.histogram.bars
        .filter(({ count }) => count > 0)
        .map((bar, index) => (
          <button
            key={index}
            title={describeBar(bar)}
            aria-label={`Keep ${describeBar(bar)}: ${counted(bar.count, "row")}`}
            style={{ backgroundSize: `${(100 * bar.count) / tallest(profile)}% 100%` }}
            onClick={() => onFilter(filtersOf(column, bar))}
          >
            <span>{describeBar(bar)}</span>
            {bar.count.toLocaleString("en")}
          </button>
        ))}
    </div>
  );
}
