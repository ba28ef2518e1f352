/** Names and keys that Dagster refuses. */
import type { Assets, Definition, Key } from "../../analysis/dagster/model.ts";
import { roleOf } from "../../analysis/dagster/parameters.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import { pythonKeywords } from "../../analysis/syntax/tree.ts";
import { finding, type Finding } from "../core/finding.ts";
import { namePlace } from "../core/places.ts";
import type { Sources } from "../core/sources.ts";

export function invalidNames(sources: Sources, definition: Definition): Finding[] {
  return [
    ...reservedNames(definition),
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

function invalidAssetNames(sources: Sources, { specs, call }: Assets): Finding[] {
  // The names of an op and of its inputs are made from these keys. A multi-asset names its own.
  const ownKeys = call.name === "dagster.asset" ? specs.map(({ key }) => key) : [];
  const depKeys = specs.flatMap(({ deps }) =>
    deps.filter(({ via }) => via === "deps").map(({ key }) => key),
  );
  const groups = specs.flatMap(({ group }) =>
    group?.kind === "str" && /[^\w/]/.test(group.value) ? group : [],
  );
  return [
    ...[...ownKeys, ...depKeys].flatMap(invalidKey),
    ...groups.map(({ at, value }) => {
      const fix = sources.rename(spanOf(at), value, value.replace(/[^\w/]+/g, "_"));
      return finding(
        "invalid-name",
        at,
        `\`${value}\` is not a valid group name. Use only letters, digits and underscores.`,
        fix,
      );
    }),
  ];
}

function invalidKey({ parts, token }: Key): Finding[] {
  const part = parts.find((each) => /[^\w.-]/.test(each));
  if (part === undefined) return [];
  const whole = JSON.stringify(parts.flatMap((each) => each.split("/"))).replaceAll('","', '", "');
  const message = part.includes("/")
    ? `\`${part}\` is one part with a slash in it, and not a key of several. Write ${whole}.`
    : `\`${part}\` cannot be part of a key. Use only letters, digits, underscores, hyphens and dots.`;
  return [finding("invalid-name", token, message)];
}
