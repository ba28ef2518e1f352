/** The columns that were added, removed or retyped, or whose values have moved. */
import type { ReactNode } from "react";
import { visibleLine } from "../../common/model/cell-text.ts";
import { columnHeadings, columnLines } from "../../common/model/comparison-words.ts";
import type { TableDifference } from "../../common/model/comparison.ts";
import { extension } from "../extension-link/connection.ts";
import { Banner, Loading, Placeholder } from "../parts/notice.tsx";
import { useAnswer, type Address } from "./reading.ts";

export function ColumnList(props: { address: Address; table: TableDifference }): ReactNode {
  const { address } = props;
  const shifts = useAnswer(["shifts", address.id, address.place], () =>
    extension.columnShifts(address),
  );
  if (shifts.isError) return <Banner tone="bad">{shifts.error.message}</Banner>;
  if (!shifts.data) return <Loading>Profiling the columns…</Loading>;
  const lines = columnLines(props.table, shifts.data);
  if (lines.length === 0) {
    return <Placeholder icon="check" title="No column's nulls, distinct values or range moved" />;
  }
  return (
    <div className="scroller" tabIndex={0}>
      <table className="column-shifts" aria-label="Columns">
        <thead>
          <tr>
            {columnHeadings.map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map(({ change, cells }, at) => (
            <tr key={at} data-change={change}>
              {cells.map((cell, place) => (
                <td key={place}>{visibleLine(cell)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
