import type { Range } from "vscode-languageserver";
import { Source } from "../analysis/syntax/source.ts";
import { applyEdits } from "../migration/draft.ts";

export function edited(text: string, edits: { range: Range; newText: string }[]) {
  const source = new Source("", text);
  const ranges = edits.map(({ range, newText }) => ({
    start: source.offsetAt(range.start),
    end: source.offsetAt(range.end),
    text: newText,
  }));
  return applyEdits(
    text,
    ranges.toSorted((a, b) => a.start - b.start),
  );
}
