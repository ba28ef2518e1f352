/** Whether another partitioning drops partition keys, or brings new ones. */
import { cachedBy } from "../../common/collections.ts";
import { dateOf, timeWindowsOf } from "../../language-server/analysis/dagster/time-windows.ts";
import {
  given,
  isWhole,
  namedEntries,
  stringOf,
  stringsOf,
} from "../../language-server/analysis/evaluator/read.ts";
import type { Value } from "../../language-server/analysis/evaluator/values.ts";
import type { Defined } from "./side.ts";

export interface KeyShift {
  loses: boolean;
  gains: boolean;
}

/** With another `scheme`, no key means what it did. */
interface Dimension {
  scheme: string;
  keys?: string[];
  start?: string;
  end?: string;
}

/** What cannot be read counts as the same. The code key still sees an edit of it. */
export function keyShift(before: Defined, now: Defined): KeyShift {
  const [old, current] = [dimensionsIn(before), dimensionsIn(now)];
  if (old.length !== current.length) return { loses: true, gains: true };
  const hasMore = (some: Dimension[], others: Dimension[]): boolean =>
    some.some((one, index) => exceeds(one, others[index] ?? one));
  return { loses: hasMore(old, current), gains: hasMore(current, old) };
}

function dimensionsIn({ asset, site }: Defined): Dimension[] {
  const value = site.analysis.repository.assetsByKey.get(asset.key)?.at(-1)?.spec.partitions;
  return value ? sharedDimensions(value) : [];
}

// Thousands of assets may have one definition.
const sharedDimensions = cachedBy((value: Value) => dimensionsOf(value));

function exceeds(one: Dimension, other: Dimension): boolean {
  if (one.scheme === "" || other.scheme === "") return false;
  if (one.scheme !== other.scheme) return true;
  const others = other.keys && new Set(other.keys);
  if (others && one.keys?.some((key) => !others.has(key))) return true;
  if (one.start && other.start && one.start < other.start) return true;
  return other.end !== undefined && (one.end === undefined || one.end > other.end);
}

function dimensionsOf(value: Value, name = ""): Dimension[] {
  if (value.kind !== "partitions") return [{ scheme: "" }];
  const { form, call } = value;
  if (form === "multi") {
    return namedEntries(given(call, "partitions_defs", 0))
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => dimensionsOf(entry.value, entry.name));
  }
  const windows = timeWindowsOf(call);
  if (windows) {
    const { cron, format, timezone, start, end } = windows;
    const scheme = JSON.stringify([name, cron, format, timezone]);
    return [{ scheme, start: dateOf(start), end: dateOf(end) }];
  }
  const keys = form === "static" ? given(call, "partition_keys", 0) : undefined;
  const scheme = JSON.stringify([name, form, stringOf(given(call, "name"))]);
  return [{ scheme, keys: isWhole(keys) ? stringsOf(keys) : undefined }];
}
