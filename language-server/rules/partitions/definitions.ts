/** Compares partitions definitions, and judges keys against them. */
import { cachedBy } from "../../../common/collections.ts";
import { listNames } from "../../../common/model/config/describe.ts";
import { nearest } from "../../../common/model/nearest.ts";
import type { Partitions } from "../../analysis/dagster/model.ts";
import { dateOf, timeWindowsOf } from "../../analysis/dagster/time-windows.ts";
import {
  allKnown,
  given,
  isWhole,
  itemsOf,
  namedEntries,
  numberOf,
  stringOf,
} from "../../analysis/evaluator/read.ts";
import type { Call, Value } from "../../analysis/evaluator/values.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import type { Sources } from "../core/sources.ts";
import { fitsFormat, formatExample } from "../time/date-format.ts";

/** The first thing in which two definitions are sure to differ, with its two values. */
export function differenceOf(a: Partitions, b: Partitions): string | undefined {
  const theirs = traitsOf(b);
  for (const [trait, own] of traitsOf(a)) {
    const other = theirs.get(trait);
    if (own === undefined || other === undefined || own === other) continue;
    return trait === "keys"
      ? "their keys differ"
      : `the ${trait} is ${own} for one and ${other} for the other`;
  }
  return undefined;
}

const traitsOf = cachedBy(({ call, form }: Partitions): Map<string, string | undefined> => {
  const windows = timeWindowsOf(call);
  if (windows) {
    const date = (value: Value | undefined): string | undefined =>
      (value?.kind === "call" && (windows.format !== "%Y-%m-%d" || value.args.length !== 3)
        ? undefined
        : dateOf(value)
      )?.replace(/\b\d\b/g, "0$&");
    const offset = given(call, "end_offset");
    return new Map([
      ["kind", "time-based"],
      ["cron schedule", windows.cron],
      ["format", windows.format],
      ["time zone", windows.timezone],
      ["start", date(windows.start)],
      ["end", windows.end || call.gap ? date(windows.end) : "open"],
      ["end offset", offset || call.gap ? numberOf(offset)?.toString() : "0"],
    ]);
  }
  const isKnown = form === "static" || form === "dynamic" || form === "multi";
  const dimensions = form === "multi" ? given(call, "partitions_defs", 0) : undefined;
  return new Map([
    ["kind", isKnown ? form : undefined],
    ["keys", staticKeys(call)?.join("\n")],
    ["name", form === "dynamic" ? stringOf(given(call, "name")) : undefined],
    [
      "pair of dimensions",
      isWhole(dimensions)
        ? namedEntries(dimensions)
            .map(({ name }) => name)
            .sort()
            .join("|")
        : undefined,
    ],
  ]);
});

export function staticKeys(call: Call): string[] | undefined {
  const list =
    call.name === "dagster.StaticPartitionsDefinition"
      ? given(call, "partition_keys", 0)
      : undefined;
  const keys = itemsOf(list).map(stringOf);
  return list?.kind === "list" && !list.gap && allKnown(keys) ? keys : undefined;
}

export function malformedKeys(call: Call): Finding[] {
  if (call.name === "dagster.MultiPartitionsDefinition") return malformedDimensions(call);
  if (call.name !== "dagster.StaticPartitionsDefinition") return [];
  const seen = new Set<string>();
  return itemsOf(given(call, "partition_keys", 0)).flatMap((key) => {
    const report = (message: string): Finding => finding("invalid-partition-key", key.at, message);
    if (key.kind === "int" || key.kind === "float")
      return report(`A partition key must be a string, so write "${key.value}".`);
    if (key.kind !== "str") return [];
    if (/\.\.\.|[\n\r\t]/.test(key.value))
      return report("A partition key cannot hold `...`, a tab or a line break.");
    return seen.size < seen.add(key.value).size
      ? []
      : report(`The partition key \`${key.value}\` is listed twice.`);
  });
}

function malformedDimensions(call: Call): Finding[] {
  return namedEntries(given(call, "partitions_defs", 0)).flatMap(({ key: label, value }) => {
    if (value.kind !== "partitions") return [];
    if (value.form === "multi")
      return finding(
        "invalid-argument",
        label.at,
        "A dimension cannot have two dimensions itself.",
      );
    const key = staticKeys(value.call)?.find((each) => /[|,[\]]/.test(each));
    if (key === undefined) return [];
    const message = `The key \`${key}\` cannot be in a dimension, which rules out \`|\`, commas and square brackets.`;
    return finding("invalid-partition-key", label.at, message);
  });
}

/** A key that a run is asked for. */
export function foreignKey(
  sources: Sources,
  { call }: Partitions,
  key: Value | undefined,
): Finding[] {
  if (key?.kind !== "str") return [];
  const format = timeWindowsOf(call)?.format;
  if (format !== undefined && !fitsFormat(key.value, format)) {
    const message = `\`${key.value}\` is not one of these partitions, whose keys look like ${formatExample(format)}.`;
    return [finding("invalid-partition-key", key.at, message)];
  }
  const keys = staticKeys(call);
  if (!keys || keys.includes(key.value)) return [];
  const meant = nearest(key.value, keys);
  const advice = didYouMean(meant) || ` They are ${listNames(keys, "and")}.`;
  const fix = sources.rename(spanOf(key.at), key.value, meant);
  return [
    finding(
      "invalid-partition-key",
      key.at,
      `\`${key.value}\` is not one of these partitions.${advice}`,
      fix,
    ),
  ];
}
