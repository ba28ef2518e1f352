/** How the graph marks what the branch does to an asset. */
import type { Tone } from "../../common/model/appearance.ts";
import type { AssetChange, Mark } from "../../common/model/impact.ts";
import { formatNumber } from "../plain/format.ts";
import { membersOf, type Card } from "./diagram.ts";

export interface Branch {
  /** The files of reasons are relative to this. */
  repository: string;
  marks: ReadonlyMap<string, Mark>;
}

export interface BranchMark extends Mark {
  words: string;
  /** For where there is no room for words. The letters are git's. */
  sign: string;
  tone: Tone;
}

/** The most pressing first. */
const appearances: Record<AssetChange, Pick<BranchMark, "sign" | "tone">> = {
  changed: { sign: "M", tone: "warning" },
  added: { sign: "A", tone: "good" },
  removed: { sign: "D", tone: "bad" },
  unknown: { sign: "?", tone: "none" },
  downstream: { sign: "↓", tone: "none" },
  adjusted: { sign: "~", tone: "none" },
};

export function branchMarkOf(card: Card, branch: Branch | undefined): BranchMark | undefined {
  if (!branch) return undefined;
  const marks = membersOf(card).flatMap(
    ({ subject }) => (subject.kind === "asset" && branch.marks.get(subject.node.key)) || [],
  );
  if (marks.length === 0) return undefined;
  const byChange = Map.groupBy(marks, ({ change }) => change);
  const [change = "changed", ...others] = (Object.keys(appearances) as AssetChange[]).filter(
    (each) => byChange.has(each),
  );
  const look = { ...appearances[change], change };
  if (card.subject.kind !== "folded")
    return { ...look, words: change, reasons: marks[0]?.reasons ?? [] };
  const counts = [change, ...others].map(
    (each) => `${formatNumber(byChange.get(each)?.length ?? 0)} ${each}`,
  );
  return { ...look, words: counts.slice(0, 2).join(", "), reasons: [] };
}

export function describeBranchMark({ words, reasons }: BranchMark): string {
  const because = reasons.map(({ text }) => text).join("; ");
  return `${words} on this branch${because && `: ${because}`}`;
}
