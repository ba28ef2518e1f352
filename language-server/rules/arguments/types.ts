/** Arguments of a type that Dagster refuses, or takes for something else. */
import { argumentOf, placeOfItem, positionals } from "../../analysis/evaluator/read.ts";
import { isSequence, type Call, type Value } from "../../analysis/evaluator/values.ts";
import { spanOf, textOf, type Place } from "../../analysis/syntax/source.ts";
import { finding, type Finding, type Fix } from "../core/finding.ts";
import { calleePlace } from "../core/places.ts";
import { classOf, describeClass, isNonEmpty, mayBeSet } from "./classes.ts";
import { byPosition, wantedTypes, type Wanted } from "./wanted.ts";

export function wrongTypes(call: Call): Finding[] {
  const table = wantedTypes.get(call.name);
  if (!table) return [];
  return call.args.flatMap(({ name: keyword, value, at }, position) => {
    // After a spread that could not be read, positions are not known.
    const name = keyword ?? (call.gap ? undefined : byPosition[call.name]?.[position]);
    const wanted = name === undefined ? undefined : table[name];
    // Dagster often takes what is empty for not given.
    if (!wanted || !(isNonEmpty(value) || value.kind === "external" || value.kind === "call"))
      return [];
    const subject = `\`${keyword ?? call.name.replace("dagster.", "")}\``;
    const own = refusedClass(wanted, value);
    if (own === undefined) return wrongItems(subject, wanted, value, at);
    const message = `${subject} takes ${wanted.what}, and this is ${describeClass(own)}.`;
    return finding("wrong-argument-type", at, message, fixOf(wanted, value, at));
  });
}

function refusedClass({ classes, refusesNone }: Wanted, value: Value): string | undefined {
  const own = classOf(value);
  const passes =
    own === undefined ||
    classes.includes(own) ||
    (own === "None" && !refusesNone) ||
    (classes.includes("set") && mayBeSet(value));
  return passes ? undefined : own;
}

function wrongItems(subject: string, wanted: Wanted, container: Value, at: Place): Finding[] {
  const { items: ofItem, classes } = wanted;
  if (!ofItem) return [];
  // Where a list is wanted, a dict stands for its keys.
  const entries = container.kind === "dict" && classes.length === 1 ? container.entries : undefined;
  const items = isSequence(container)
    ? container.items
    : [...(entries?.values() ?? [])].map(({ value }) => value);
  return items.flatMap((item, index) => {
    const own = refusedClass(ofItem, item);
    if (own === undefined) return [];
    const written = isSequence(container) ? placeOfItem(container, index) : item.at;
    const advice = own === "list" && isSequence(container) ? " Put `*` before it." : "";
    const message = `Each item of ${subject} has to be ${ofItem.what}, and one is ${describeClass(own)}.${advice}`;
    return finding("wrong-argument-type", isWithin(at, written) ? written : at, message);
  });
}

function isWithin(outer: Place, inner: Place): boolean {
  return outer.source === inner.source && outer.start <= inner.start && inner.end <= outer.end;
}

function fixOf({ classes, items }: Wanted, value: Value, at: Place): Fix | undefined {
  return classes.includes("list") && items && refusedClass(items, value) === undefined
    ? listAround(at)
    : undefined;
}

/** An argument that came by a spread or a parameter has no text of its own to change. */
function listAround(at: Place): Fix | undefined {
  if (!/=\s*$/.test(at.source.text.slice(Math.max(0, at.start - 2), at.start))) return undefined;
  return { title: "Put it in a list", edits: [{ span: spanOf(at), text: `[${textOf(at)}]` }] };
}

const iterated: Record<string, string[] | undefined> = {
  "dagster.asset": ["deps", "kinds"],
  "dagster.multi_asset": ["deps"],
  "dagster.AssetSpec": ["deps", "kinds"],
  "dagster.asset_check": ["additional_deps"],
};

export function stringsTakenApart(call: Call): Finding[] {
  return (iterated[call.name] ?? []).flatMap((name) => {
    const argument = argumentOf(call, name);
    if (argument?.value.kind !== "str" || argument.value.value.length < 2) return [];
    const message = `Dagster takes each letter of \`${argument.value.value}\` for one of the \`${name}\`. Put the string in a list.`;
    return finding("string-for-list", argument.at, message, listAround(argument.at));
  });
}

const maxPositional: Record<string, number | undefined> = {
  "dagster.multi_asset": 0,
  "dagster.graph_multi_asset": 0,
  "dagster.asset_check": 0,
  "dagster.multi_asset_check": 0,
  "dagster.AssetKey": 1,
  "dagster.AssetSpec": 1,
  "dagster.AssetDep": 1,
  "dagster.AssetCheckSpec": 1,
};

export function misplacedPositionals(call: Call): Finding[] {
  const isNamedFirst =
    /^dagster\.(graph_)?asset$/.test(call.name) && call.args[0]?.value.kind === "str";
  const limit = isNamedFirst ? 0 : maxPositional[call.name];
  const extra = limit === undefined ? undefined : positionals(call)[limit];
  if (limit === undefined || !extra) return [];
  const name = call.name.replace("dagster.", "");
  if (limit === 0 && extra.kind === "function") {
    const message = `\`${name}\` cannot be used bare. Call it, and give it its arguments.`;
    return [finding("invalid-argument", calleePlace(call), message)];
  }
  const message =
    name === "AssetKey"
      ? "`AssetKey` takes the parts of a key as one list."
      : `\`${name}\` takes this argument only by keyword.`;
  return [finding("invalid-argument", call.args[limit]?.at ?? call.at, message)];
}
