/** Decides which partitions of each part a backfill runs. */
import type { PartitionState } from "../../common/model/asset-status.ts";
import type { BackfillSpec } from "../../common/model/backfill.ts";
import { describeRanges } from "../../common/model/key-ranges.ts";
import { hasData } from "../../common/model/partitions.ts";
import { rangesIn, readsOf, type Part } from "./parts.ts";
import { reachOf, type Basis } from "./range.ts";

export interface Choice {
  /** Oldest first. */
  keys: Map<Part, string[]>;
  notices: string[];
}

export interface Past {
  /** The states of each of the part's assets, or of its job, in the order of its keys. */
  statesOf(part: Part): PartitionState[][];
  /** The keys that a failure upstream held back. */
  blockedIn(part: Part): Set<string>;
}

export async function choosePartitions(
  parts: Part[],
  spec: Pick<BackfillSpec, "from" | "to" | "only">,
  past: Past,
  basis?: Basis,
): Promise<Choice> {
  const reach = await reachOf(parts, spec, basis);
  const only = spec.only && new Set<PartitionState>(spec.only);
  const choice: Choice = { keys: new Map(), notices: [] };
  const present = new Map<Part, Set<string>>();

  const failures = new Map<Part, Set<string>>();
  for (const part of parts) {
    const states = past.statesOf(part);
    const isAny = (index: number, test: (state: PartitionState) => boolean): boolean =>
      states.some((row) => test(row[index] ?? "missing"));
    const having = (test: (state: PartitionState) => boolean): string[] =>
      part.keys.keys.filter((_, index) => isAny(index, test));
    const inReach = (key: string): boolean => reach.keys.get(part)?.has(key) ?? false;

    const unbuilt = having((state) => state === "missing" || state === "outdated").filter(inReach);
    const failed = new Set(
      [
        ...having((state) => state.endsWith("failed") && (only?.has(state) ?? false)),
        ...(only?.has("failed") ? past.blockedIn(part) : []),
        ...(await readersOf(failures, part, unbuilt)),
      ].filter(inReach),
    );
    if (failed.size > 0) failures.set(part, failed);

    const isRollup =
      part.set === undefined && part.edges.some(({ parent }) => choice.keys.get(parent)?.length);
    const isWanted = (key: string, index: number): boolean =>
      !only || isRollup || failed.has(key) || isAny(index, (state) => only.has(state));
    let keys = part.keys.keys.filter((key, index) => inReach(key) && isWanted(key, index));
    if (keys.length === 0) choice.notices.push(idle(part, spec.only));
    if (!reach.named.has(part)) {
      const partial = await lackingInput(part, keys, present);
      keys = keys.filter((key) => !partial.has(key));
      if (partial.size > 0) choice.notices.push(leftOut(part, partial));
    }
    choice.keys.set(part, keys);
    present.set(part, new Set([...having(hasData), ...keys]));
  }
  return choice;
}

/** Those of the keys that read a failure. Another tool's run leaves no record of what it blocked. */
async function readersOf(
  failures: Map<Part, Set<string>>,
  part: Part,
  keys: string[],
): Promise<string[]> {
  const readers: string[][] = [];
  for (const edge of part.edges) {
    const failed = failures.get(edge.parent);
    if (!failed) continue;
    const reads = edge.kind === "all" ? undefined : await readsOf(edge, keys);
    readers.push(keys.filter((_, at) => !reads || reads[at]?.some((read) => failed.has(read))));
  }
  return readers.flat();
}

/** A week at the edge of a range of days would otherwise be summed from some of its days. */
async function lackingInput(
  part: Part,
  keys: string[],
  present: Map<Part, Set<string>>,
): Promise<Set<string>> {
  const lacking = new Set<string>();
  for (const edge of part.edges) {
    const there = present.get(edge.parent);
    if (!there || edge.kind === "all" || part.set === undefined) continue;
    const reads = await readsOf(edge, keys);
    keys.forEach((key, index) => {
      if (!reads[index]?.every((read) => there.has(read))) lacking.add(key);
    });
  }
  return lacking;
}

function idle({ name }: Part, only: BackfillSpec["only"]): string {
  const which = only ? ` that is ${only.join(" or ")}` : "";
  return `${name} will not run: it has nothing in this range${which}.`;
}

function leftOut(part: Part, partial: Set<string>): string {
  const ranges = describeRanges(rangesIn(part, (key) => partial.has(key)));
  return `${part.name} leaves out ${ranges}: some of its input is missing, and not in this backfill.`;
}
