/** Names and keys that Dagster refuses. */
import type { Assets, Definition, Key, Spec } from "../../analysis/dagster/model.ts";
import { roleOf } from "../../analysis/dagster/parameters.ts";
import { given, itemsOf, stringOf } from "../../analysis/evaluator/read.ts";
import type { Value } from "../../analysis/evaluator/values.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import { pythonKeywords } from "../../analysis/syntax/tree.ts";
import { finding, type Finding } from "../core/finding.ts";
import { namePlace } from "../core/places.ts";
import type { Sources } from "../core/sources.ts";

export function invalidNames(sources: Sources, definition: Definition): Finding[] {
  return [
    ...reservedNames(definition),
    ...(definition.kind === "spec" ? invalidGroup(sources, definition) : []),
    ...(definition.kind === "assets"
      ? invalidAssetNames(sources, definition)
      : invalidName(sources, definition)),
  ];
}

/** Whether Dagster refuses it as the name of an op, a job or an input. */
export function isReserved(name: string): boolean {
  return (
    pythonKeywords.has(name) ||
    /^(context|conf|config|meta|((in|out)put_)?arg_dict|dict|int|str|float|bool|input|output|type)$/.test(
      name,
    )
  );
}

function reservedNames(definition: Definition): Finding[] {
  const { kind, call, fn } = definition;
  if (!/^dagster\.(asset|op|graph|job)$/.test(call.name) || fn?.obscured) return [];
  const name =
    kind === "assets" ? definition.opName : "name" in definition ? definition.name : undefined;
  const graph = kind === "job" ? definition.graph : definition;
  const inputs =
    graph.kind === "op" || graph.kind === "graph"
      ? graph.inputs.filter(({ parameter }) => !parameter || roleOf(parameter, 1) === "input")
      : [];
  return [{ name, at: namePlace(definition) }, ...inputs].flatMap(({ name: word, at }) =>
    word !== undefined && isReserved(word)
      ? finding("invalid-name", at, `Dagster reserves the name \`${word}\`. Choose another.`)
      : [],
  );
}

function invalidName(sources: Sources, definition: Definition): Finding[] {
  const name = "name" in definition ? definition.name : undefined;
  // A sensor takes the name of its function unchecked.
  const isUnchecked = definition.kind === "sensor" && name === "<lambda>";
  if (name === undefined || /^\w+$/.test(name) || isUnchecked) return [];
  const at = namePlace(definition);
  const fix = sources.rename(spanOf(at), name, name.replace(/\W+/g, "_"));
  return [
    finding(
      "invalid-name",
      at,
      `\`${name}\` is not a valid name. Use only letters, digits and underscores.`,
      fix,
    ),
  ];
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
    ...checks.flatMap((check) =>
      /^dagster\.(asset_check|AssetCheckSpec)$/.test(check.call.name) && /\s/.test(check.name)
        ? finding(
            "invalid-name",
            given(check.call, "name", 0)?.at ?? check.at,
            `The name of the check \`${check.name}\` cannot have spaces.`,
          )
        : [],
    ),
  ];
}

function invalidGroup(sources: Sources, { group }: Spec): Finding[] {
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
