/** A run over a range may write all its partitions into one file, which is then compared once. */
import { dataFileOf, lastBuilt, type Kept, type KeptValue } from "./keeping.ts";

/** To be called after the run. `isWhole` marks a value that stands for several partitions. */
export function oneForEachFile(kept: Kept): (KeptValue & { isWhole?: boolean })[] {
  const groups = new Map<string, KeptValue[]>();
  for (const value of kept.values) {
    const isRebuilt = lastBuilt(kept.history, value)?.at !== value.builtAt;
    const file = isRebuilt ? dataFileOf(kept, value) : undefined;
    const name = JSON.stringify([value.asset, file ?? [value.partition]]);
    const group = groups.get(name) ?? [];
    groups.set(name, group);
    group.push(value);
  }
  return [...groups.values()].flatMap((group) => {
    const built = group.filter(({ builtAt }) => builtAt !== undefined);
    const [first] = built.length > 0 ? built : group;
    const wasOneFile = built.every(({ file }) => file !== undefined && file === first?.file);
    return first && group.length > 1 && wasOneFile ? { ...first, isWhole: true } : group;
  });
}
