import { expect, test } from "vitest";
import { spreadsheetText, visibleLine } from "./cell-text.ts";

test.for([
  ["\x1b[2J\x07", "␛[2J␇"],
  ["\x9b1m\u202eabc", "\\u009b1m\\u202eabc"],
  ["  a b ", "··a b·"],
  ["  ", "··"],
  ["a\r\nb", "a␍↵b"],
  ["città 👩‍🔬", "città 👩‍🔬"],
] as const)("%j is shown as %j", ([text, shown]) => {
  expect(visibleLine(text)).toBe(shown);
});

test.for([
  ["text", "=SUM(A1)", "'=SUM(A1)"],
  ["text", "\t@cmd", `"'\t@cmd"`],
  ["text", "-1", "'-1"],
  ["text", "00123", "'00123"],
  ["text", "1/2", "'1/2"],
  ["text", "12 High Street", "12 High Street"],
  ["text", '"=1', '"""=1"'],
  ["number", "-1.50", "-1.50"],
  ["number", "-inf", "'-inf"],
  ["number", "9007199254740993", "'9007199254740993"],
  ["number", "0.1234567890123456", "'0.1234567890123456"],
  ["time", "2024-01-31", "2024-01-31"],
  ["duration", "-01:00:00", "'-01:00:00"],
] as const)("the %s %j goes to a spreadsheet as %j", ([kind, cell, field]) => {
  expect(spreadsheetText([{ name: "a", kind }], [[cell]])).toBe(field);
});

test("a column's name is guarded like a cell", () => {
  const columns = [{ name: "=a", kind: "number", stored: "DOUBLE" } as const];
  const rows = [["0.30000000000000004"], [null]];
  expect(spreadsheetText(columns, rows, { withNames: true })).toBe("'=a\n0.30000000000000004\n");
});
