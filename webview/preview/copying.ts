/** Puts selected cells on the clipboard, whole and ready for a spreadsheet. */
import { spreadsheetText } from "../../common/model/cell-text.ts";
import { counted } from "../../common/model/counted.ts";
import { maxRowsInPage } from "../../common/model/table-page.ts";
import { extension } from "../extension-link/connection.ts";
import { range, type Area } from "../parts/data-grid/geometry.ts";
import { readRows, type View } from "./reading.ts";

const mostCells = 2_000_000;

/** Gives what to tell the user. */
export async function copyArea(view: View, area: Area, withNames: boolean): Promise<string> {
  const columns = range(area.left, area.right);
  const limit = area.bottom - area.top + 1;
  const mostRows = Math.min(maxRowsInPage, Math.floor(mostCells / columns.length));
  if (limit > mostRows)
    return `Nothing was copied: the limit for these columns is ${counted(mostRows, "row")}.`;
  const { rows } = await readRows(view, { offset: area.top, limit, columns });
  const described = view.copy.columns.slice(area.left, area.right + 1);
  await extension.copyText(spreadsheetText(described, rows, { withNames }));
  return `Copied ${counted(rows.length * columns.length, "cell")}`;
}
