/** All that spells an asset's name. Renaming edits it, and Find All References lists it. */
import { uniqueBy } from "../../../common/collections.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import { textOf, type Place } from "../../analysis/syntax/source.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { lastPart } from "../core/asset-names.ts";
import { namedInputs, type NamedInput } from "../navigation/inputs.ts";
import { mentionsWithin, reachOf, type Mention, type Reach } from "../navigation/mentions.ts";
import { inputNameUses, opNamesOf, opNameUses, outputNameUses, type DerivedName } from "./names.ts";
import { functionUses, parameterUses, type NameUses } from "./variables.ts";

export interface AssetUses {
  key: AssetKey;
  reach: Reach[];
  /** Where the key is written, though perhaps not spelled out. */
  mentions: Mention[];
  inputs: NamedInput[];
  ops: DerivedName[];
  python: NameUses[];
  /** Each holds the name and nothing else. */
  places: Place[];
}

export function usesOf(workspace: Workspace, home: Analysis, key: AssetKey): AssetUses {
  const subject = { is: "asset", name: key } as const;
  const reach = reachOf(workspace, home, subject);
  const mentions = mentionsWithin(reach, subject).filter(
    ({ isVariable, defines }) => !isVariable || defines,
  );
  const located = reach.map(({ analysis, repository }) => {
    const assets = repository.assetsByKey.get(key) ?? [];
    const inputs = namedInputs(repository).filter((input) => input.key === key);
    const ops = opNamesOf(repository, key);
    const strings = [
      ...opNameUses(workspace, analysis, ops),
      ...assets.flatMap((asset) => outputNameUses(analysis, asset)),
      ...inputs.flatMap((input) => inputNameUses(analysis, input)),
    ];
    return { assets, inputs, ops, strings };
  });
  const inputs = located.flatMap((each) => each.inputs);
  const parameters = inputs.flatMap(({ parameter }) => parameter ?? []);
  const functions = located
    .flatMap(({ assets }) => assets)
    .flatMap(({ spec }) => (spec.fn?.at === spec.key.token ? spec.fn.node : []));
  const python = [
    ...uniqueBy(parameters, ({ at }) => at).map((each) => parameterUses(workspace, each)),
    ...[...new Set(functions)].map((each) => functionUses(workspace, each)),
  ];
  const places = [
    ...mentions.flatMap(({ at }) => nameIn(at, lastPart(key)) ?? []),
    ...python.flatMap(({ variables, others }) => [
      ...variables.flatMap(({ occurrences }) => occurrences.map(({ name }) => name)),
      ...others,
    ]),
    ...located.flatMap(({ strings }) => strings),
  ];
  return {
    key,
    reach,
    mentions,
    inputs,
    ops: located.flatMap(({ ops }) => ops),
    python,
    places: uniqueBy(places, ({ start, source }) => `${start} ${source.file}`),
  };
}

/** The part of a name or a plain string that spells `name`, at its end. */
export function nameIn(at: Place, name: string): Place | undefined {
  const text = textOf(at);
  const bare = text.replace(/["']+$/, "");
  const before = bare.slice(0, -name.length);
  const isSpelled =
    bare.endsWith(name) && /(^|["'/.]|__)$/.test(before) && !/^[rR]?[fF]["']/.test(text);
  return isSpelled
    ? { source: at.source, start: at.start + before.length, end: at.start + bare.length }
    : undefined;
}
