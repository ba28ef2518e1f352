/** Why a row of `daglens status` is outdated, as text and as JSON. */
import { relative } from "node:path";
import type { StatusRow } from "../../app/status/rows.ts";
import { describeRanges, rangesOf, type KeyRange } from "../../common/model/key-ranges.ts";
import { editedPlace, explainOutdated, type Outdated } from "../../common/model/outdated.ts";
import type { MatrixSection } from "../../common/model/partitions.ts";
import { colors } from "../terminal/colors.ts";

/** Terminals make a link of the file and line. An ancestor has its own row for that. */
export function reasonText(outdated: Outdated): string {
  const place = outdated.reason === "ancestor" ? undefined : editedPlace(outdated);
  const link = place && colors.dim(` (${relative(".", place.file)}:${place.line + 1})`);
  return explainOutdated(outdated) + (link ?? "");
}

export function reasonJson(outdated: Outdated): object {
  return { ...outdated, message: explainOutdated(outdated), place: editedPlace(outdated) };
}

export function partitionReasonTexts(section: MatrixSection, row: StatusRow): string[] {
  return reasonRanges(section, row).map(
    ({ outdated, ranges }) => `outdated ${describeRanges(ranges)}: ${reasonText(outdated)}`,
  );
}

export function partitionReasonsJson(section: MatrixSection, row: StatusRow): object[] | undefined {
  const reasons = reasonRanges(section, row);
  if (reasons.length === 0) return undefined;
  return reasons.map(({ outdated, ranges }) => ({ ...reasonJson(outdated), ranges }));
}

function reasonRanges(
  section: MatrixSection,
  { status }: StatusRow,
): { outdated: Outdated; ranges: KeyRange[] }[] {
  return (status?.partitions?.reasons ?? []).map(({ outdated, spans }) => {
    const isCovered = new Uint8Array(section.keys.length);
    for (const [first, last] of spans) isCovered.fill(1, first, last + 1);
    return { outdated, ranges: rangesOf(section, (_, index) => isCovered[index] === 1) };
  });
}
