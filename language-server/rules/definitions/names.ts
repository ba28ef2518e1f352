/** Names and keys that Dagster refuses. */
import type {
  Assets,
  CheckSpec,
  Definition,
  Invocation,
  Key,
  Spec,
} from "../../analysis/dagster/model.ts";
import { roleOf } from "../../analysis/dagster/parameters.ts";
import { given, itemsOf, namedEntries, stringOf } from "../../analysis/evaluator/read.ts";
import type { Call, Value } from "../../analysis/evaluator/values.ts";
import { spanOf, type Place } from "../../analysis/syntax/source.ts";
import { pythonKeywords } from "../../analysis/syntax/tree.ts";
import { finding, type Finding } from "../core/finding.ts";
import { namePlace } from "../core/places.ts";
import type { Sources } from "../core/sources.ts";

export function invalidNames(sources: Sources, definition: Definition): Finding[] {
  const mayBeReserved = !checksReserved.test(definition.call.name) || !!definition.fn?.obscured;
  return [
    ...namesIn(definition).flatMap((name) => invalidName(sources, name, mayBeReserved)),
    ...invalidPool(definition),
    ...(definition.kind === "spec" ? invalidGroup(sources, definition) : []),
    ...(definition.kind === "assets" ? invalidAssetNames(sources, definition) : []),
  ];
}

const checksReserved =
  /^dagster\.((graph_)?(multi_)?asset|op|graph|job|define_asset_job|sensor|schedule|(Sensor|Schedule)Definition)$/;

/** Whether Dagster refuses it as the name of an op, a job or an input. */
export function isReserved(name: string): boolean {
  return (
    pythonKeywords.has(name) ||
    /^(context|conf|config|meta|((in|out)put_)?arg_dict|dict|int|str|float|bool|input|output|type)$/.test(
      name,
    )
  );
}

interface Name {
  name: string | undefined;
  at: Place;
}

function namesIn(definition: Definition): Name[] {
  const { kind, call, fn } = definition;
  if (kind === "assets" && !/^dagster\.((graph_)?(multi_)?asset)$/.test(call.name)) return [];
  const own =
    kind === "assets" ? definition.opName : "name" in definition ? definition.name : undefined;
  // A sensor takes the name of its function unchecked, and an asset's op is named after its key.
  const isUnchecked =
    (kind === "sensor" && own === "<lambda>") ||
    (kind === "assets" && !call.name.includes("multi") && !isReserved(own ?? ""));
  const names = isUnchecked ? [] : [{ name: own, at: namePlace(definition) }];
  if (!takesPorts.test(call.name) || fn?.obscured) return names;

  const graph = kind === "job" || kind === "assets" ? definition.graph : definition;
  const inputs =
    graph?.kind === "op" || graph?.kind === "graph"
      ? graph.inputs.filter(({ parameter }) => !parameter || roleOf(parameter, 1) === "input")
      : // An asset's inputs may have hyphens, which Dagster replaces.
        entryNames(given(call, "ins")).filter(({ name = "" }) => isReserved(name));
  const aliases = (graph?.kind === "graph" ? graph.nodes : [])
    .filter(hasAlias)
    .map(({ name, call: use }) => ({ name, at: use.at }));
  const outputs = entryNames(given(call, "out") ?? given(call, "outs"));
  return [...names, ...inputs, ...aliases, ...outputs];
}

const takesPorts = /^dagster\.((graph_)?(multi_)?asset|op|graph|job)$/;

function hasAlias({ name, definition }: Invocation): boolean {
  return (
    definition.kind !== "assets" &&
    ![name, name.replace(/_\d+$/, "")].includes(definition.name ?? name)
  );
}

function entryNames(dict: Value | undefined): Name[] {
  return namedEntries(dict).map(({ name, key }) => ({ name, at: key.at }));
}

function invalidName(sources: Sources, { name, at }: Name, mayBeReserved: boolean): Finding[] {
  if (name === undefined) return [];
  if (isReserved(name) && !mayBeReserved)
    return [finding("invalid-name", at, `Dagster reserves the name \`${name}\`. Choose another.`)];
  if (/^\w+$/.test(name)) return [];
  const fix = sources.rename(spanOf(at), name, name.replace(/\W+/g, "_"));
  const message = `\`${name}\` is not a valid name. Use only letters, digits and underscores.`;
  return [finding("invalid-name", at, message, fix)];
}

function invalidPool({ call }: Definition): Finding[] {
  const pool = call.name.startsWith("dagster.") ? given(call, "pool") : undefined;
  if (pool?.kind !== "str" || !/\s/.test(pool.value.replace(/\n$/, ""))) return [];
  const message = "The name of a pool cannot have spaces.";
  return [{ ...finding("invalid-name", pool.at, message), acceptedUpTo: [1, 9] }];
}

export function invalidLoadedGroup(sources: Sources, call: Call): Finding[] {
  return call.name.startsWith("dagster.load_assets_from_")
    ? invalidGroup(sources, { group: given(call, "group_name") })
    : [];
}

function invalidAssetNames(sources: Sources, { specs, checks, call }: Assets): Finding[] {
  // The names of an op and of its ports are made from these keys. `outs` names its own.
  const namesPorts = /^dagster\.((graph|multi)_)?asset$/.test(call.name) && !given(call, "outs");
  const prefix = given(call, "key_prefix");
  const ownKeys = namesPorts ? specs.map(({ key }) => key) : [];
  const depKeys = specs.flatMap(({ deps }) =>
    deps.filter(({ via }) => via === "deps").map(({ key }) => key),
  );
  return [
    ...ownKeys.flatMap((key) => invalidKey(key, prefix)),
    ...depKeys.flatMap((key) => invalidKey(key)),
    ...specs.flatMap((spec) => invalidGroup(sources, spec)),
    ...checks.flatMap(invalidCheckName),
  ];
}

// The name of a check's own op is made from it.
const refusedInCheckName: Record<string, RegExp | undefined> = {
  "dagster.asset_check": /\W/,
  "dagster.AssetCheckSpec": /\s/,
};

function invalidCheckName({ call, name, at }: CheckSpec): Finding[] {
  if (!refusedInCheckName[call.name]?.test(name)) return [];
  const message = `\`${name}\` cannot name a check. Use only letters, digits and underscores.`;
  return [finding("invalid-name", given(call, "name", 0)?.at ?? at, message)];
}

function invalidGroup(sources: Sources, { group }: Pick<Spec, "group">): Finding[] {
  if (group?.kind !== "str" || /^\w+(\/\w+)*$/.test(group.value)) return [];
  const { at, value } = group;
  const meant = value
    .replace(/[^\w/]+/g, "_")
    .split("/")
    .filter(Boolean)
    .join("/");
  const message = `\`${value}\` is not a valid group name. Use only letters, digits and underscores.`;
  return [
    finding("invalid-name", at, message, sources.rename(spanOf(at), value, meant || undefined)),
  ];
}

function invalidKey({ parts, token }: Key, prefix?: Value): Finding[] {
  const part = parts.find((each) => /[^\w.-]/.test(each));
  if (part === undefined) return [];
  const inPrefix = [prefix, ...itemsOf(prefix)].find((each) => stringOf(each) === part);
  const written = inPrefix ? parts.slice(0, -1) : parts;
  const whole = JSON.stringify(written.flatMap((each) => each.split("/"))).replaceAll(
    '","',
    '", "',
  );
  const message = part.includes("/")
    ? `\`${part}\` is one part with a slash in it, and not a key of several. Write ${whole}.`
    : `\`${part}\` cannot be part of a key. Use only letters, digits, underscores, hyphens and dots.`;
  return [finding("invalid-name", inPrefix?.at ?? token, message)];
}
