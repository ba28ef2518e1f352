import type { ReactNode } from "react";
import { specialOf, specialTexts, visibleLine } from "../../../common/model/cell-text.ts";
import type { Cell, ColumnKind } from "../../../common/model/table-copy.ts";

const spoken = { null: "null value", nan: "not a number", empty: "empty text" };

/** A cell on one line. A null, NaN and the empty text each have a look of their own. */
export function CellValue({ cell, kind }: { cell: Cell; kind: ColumnKind }): ReactNode {
  const special = specialOf(cell, kind);
  if (!special) return visibleLine(cell ?? "");
  return (
    <i className="cell-special" data-special={special} role="img" aria-label={spoken[special]}>
      {specialTexts[special]}
    </i>
  );
}
