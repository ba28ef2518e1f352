/** The inputs that are named after the asset that they read. */
import { cachedBy, groupBy } from "../../../common/collections.ts";
import { assetKey, type AssetKey } from "../../../common/model/asset-key.ts";
import { partsOf } from "../../analysis/dagster/keys.ts";
import type { Assets } from "../../analysis/dagster/model.ts";
import { inputParameters } from "../../analysis/dagster/parameters.ts";
import type { Repository } from "../../analysis/dagster/repository.ts";
import { given, namedEntries } from "../../analysis/evaluator/read.ts";
import type { Parameter } from "../../analysis/evaluator/values.ts";
import type { Place } from "../../analysis/syntax/source.ts";

export interface NamedInput {
  key: AssetKey;
  /** It ends with the last part of the key. */
  name: string;
  reader: Assets;
  parameter?: Parameter;
}

export function namedInputs(repository: Repository): NamedInput[] {
  const declared = repository.assets.flatMap(({ definition: reader, upstream }) =>
    upstream.flatMap(({ key, dependency }): NamedInput[] => {
      const { via, call, parameter } = dependency;
      const { parts } = dependency.key;
      if (!reader || (via === "ins" && call && given(call, "key", 0))) return [];
      const name = via === "deps" ? parts.join("_").replaceAll("-", "_") : (parts.at(-1) ?? "");
      return [{ key, name, reader, parameter }];
    }),
  );
  return [...declared, ...impliedInputs(repository)];
}

/**
 * The inputs of checks, of assets whose keys could not be read, and of multi-assets whose specs
 * state the dependencies. The graph does not depend on them. `at` is the entry of `ins`, or else
 * the parameter.
 */
export const impliedInputs = cachedBy(
  ({ assets, assetDefinitions }: Repository): (NamedInput & { at: Place })[] => {
    const byDefinition = groupBy(assets, ({ definition }) => definition);
    return assetDefinitions
      .filter(({ call, specs }) => specs.length === 0 || given(call, "specs"))
      .flatMap((reader) => {
        const upstream = (byDefinition.get(reader) ?? []).flatMap((each) => each.upstream);
        const checked = reader.checks.map(({ asset }) => asset);
        return inputsOf(reader, [...upstream, ...checked]);
      });
  },
);

const takesInputsByName = /multi_asset|^dagster\.(graph_)?asset$/;

function inputsOf(reader: Assets, related: { key: AssetKey }[]): (NamedInput & { at: Place })[] {
  const { call, fn } = reader;
  // A loader may have put a prefix before what is written.
  const relatedKey = (written: string): AssetKey | undefined =>
    (
      related.find(({ key }) => key === written) ??
      related.find(({ key }) => key.endsWith(`/${written}`))
    )?.key;
  const entries = namedEntries(given(call, "additional_ins") ?? given(call, "ins"));
  const ofEntries = entries.flatMap(({ name, key: label, value }) => {
    const isNamed = value.kind === "call" && !given(value, "key", 0);
    const prefix = isNamed && partsOf(given(value, "key_prefix", 2));
    if (!prefix) return [];
    const written = assetKey([...prefix, name]);
    const parameter = fn?.parameters.find((each) => each.name === name);
    // The further inputs of a single check are never the asset that it checks.
    const key = (call.name === "dagster.asset_check" ? undefined : relatedKey(written)) ?? written;
    return { key, name, reader, parameter, at: label.at };
  });
  const ofParameters = inputParameters(fn).flatMap(({ parameter, role }) => {
    const { name, at } = parameter;
    if (entries.some((each) => each.name === name)) return [];
    // A single check gets its asset under any name, and other functions get the asset of that name.
    const isByName = role === "input" && takesInputsByName.test(call.name);
    const key = relatedKey(name) ?? (isByName ? assetKey([name]) : undefined);
    return key ? { key, name, reader, parameter, at } : [];
  });
  return [...ofEntries, ...ofParameters];
}
