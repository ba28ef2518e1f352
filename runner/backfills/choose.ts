/** Decides which partitions of each part a backfill runs. */
import type { PartitionState } from "../../common/model/asset-status.ts";
import type { BackfillSpec } from "../../common/model/backfill.ts";
import { describeRanges, hasData, rangesOf } from "../../common/model/partitions.ts";
import type { Part } from "./parts.ts";
import { reachOf } from "./range.ts";

export interface Choice {
  /** Oldest first. */
  keys: Map<Part, string[]>;
  notices: string[];
}

/** The states of each of the part's assets, or of its job, in the order of its keys. */
export type StatesOf = (part: Part) => PartitionState[][];

export async function choosePartitions(
  parts: Part[],
  spec: Pick<BackfillSpec, "from" | "to" | "only">,
  statesOf: StatesOf,
): Promise<Choice> {
  const reach = await reachOf(parts, spec);
  const only = spec.only && new Set<PartitionState>(spec.only);
  const choice: Choice = { keys: new Map(), notices: [] };
  const present = new Map<Part, Set<string>>();

  for (const part of parts) {
    const states = statesOf(part);
    const isAny = (index: number, test: (state: PartitionState) => boolean): boolean =>
      states.some((row) => test(row[index] ?? "missing"));
    const isRollup =
      part.set === undefined && part.edges.some(({ parent }) => choice.keys.get(parent)?.length);
    let keys = part.keys.keys.filter(
      (key, index) =>
        reach.keys.get(part)?.has(key) &&
        (!only || isRollup || isAny(index, (state) => only.has(state))),
    );

    if (!reach.named.has(part)) {
      const partial = await lackingInput(part, keys, present);
      keys = keys.filter((key) => !partial.has(key));
      if (partial.size > 0) choice.notices.push(leftOut(part, partial));
    }
    choice.keys.set(part, keys);
    const built = part.keys.keys.filter((_, index) => isAny(index, hasData));
    present.set(part, new Set([...built, ...keys]));
  }
  return choice;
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
    const reads =
      edge.kind === "mapped" ? await edge.mapping.upstream(keys) : keys.map((key) => [key]);
    keys.forEach((key, index) => {
      if (!reads[index]?.every((read) => there.has(read))) lacking.add(key);
    });
  }
  return lacking;
}

function leftOut({ name, keys }: Part, partial: Set<string>): string {
  const ranges = describeRanges(rangesOf(keys.keys, (key) => partial.has(key)));
  return `${name} leaves out ${ranges}: some of its input is missing, and not in this backfill.`;
}
