/** The lines in which two values differ, as Python prints them. */
import { diffArrays } from "diff";
import type { TextDifference, TextLine } from "../../common/model/comparison.ts";

const contextLines = 3;
const maxShownLines = 2_000;
const maxLineLength = 2_000;
// The shortest diff takes time in the square of its length.
const maxEditLength = 2_000;

export function compareTexts(before: string | undefined, after: string): TextDifference {
  const [old, current] = [before?.split("\n") ?? [], after.split("\n")];
  const all = diffLines(old, current);
  const count = (wanted: TextLine["kind"]): number =>
    all.filter(({ kind }) => kind === wanted).length;
  const shown = withGaps(all);
  return {
    rows: {
      before: old.length,
      after: current.length,
      added: count("added"),
      removed: count("removed"),
      changed: 0,
    },
    lines: shown
      .slice(0, maxShownLines)
      .map(({ kind, text }) => ({ kind, text: text.slice(0, maxLineLength) })),
    omitted: Math.max(0, shown.length - maxShownLines),
  };
}

function diffLines(old: string[], current: string[]): TextLine[] {
  const changes = diffArrays(old, current, { maxEditLength });
  if (!changes) return inPlace(old, current);
  return changes.flatMap(({ added, removed, value }) =>
    value.map((text): TextLine => ({ kind: added ? "added" : removed ? "removed" : "same", text })),
  );
}

/** Where the shortest diff is out of reach, each line is compared with the one in its place. */
function inPlace(old: string[], current: string[]): TextLine[] {
  const line = (kind: TextLine["kind"], text?: string): TextLine[] =>
    text === undefined ? [] : [{ kind, text }];
  return Array.from({ length: Math.max(old.length, current.length) }, (_, at) =>
    old[at] === current[at]
      ? line("same", old[at])
      : [...line("removed", old[at]), ...line("added", current[at])],
  ).flat();
}

function withGaps(lines: TextLine[]): TextLine[] {
  const isNearChange = lines.map((_, at) =>
    lines
      .slice(Math.max(0, at - contextLines), at + contextLines + 1)
      .some(({ kind }) => kind !== "same"),
  );
  if (!isNearChange.includes(true)) return [];
  return lines.flatMap((line, at): TextLine[] => {
    if (isNearChange[at]) return [line];
    return isNearChange[at - 1] === false ? [] : [{ kind: "gap", text: "" }];
  });
}
