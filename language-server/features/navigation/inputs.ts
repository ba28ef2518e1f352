/** The inputs that are named after the asset that they read. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { newKey, partsOf } from "../../analysis/dagster/keys.ts";
import type { Assets, Key } from "../../analysis/dagster/model.ts";
import type { Repository } from "../../analysis/dagster/repository.ts";
import { given, namedEntries } from "../../analysis/evaluator/read.ts";
import type { Parameter } from "../../analysis/evaluator/values.ts";

export interface NamedInput {
  key: AssetKey;
  /** It ends with the last part of the key. */
  name: string;
  reader: Assets;
  parameter?: Parameter;
}

export function namedInputs({ assets, assetDefinitions }: Repository): NamedInput[] {
  const ofAssets = assets.flatMap(({ definition: reader, upstream }) =>
    upstream.flatMap(({ key, dependency }): NamedInput[] => {
      const { via, call, parameter } = dependency;
      const { parts } = dependency.key;
      if (!reader || (via === "ins" && call && given(call, "key", 0))) return [];
      const name = via === "deps" ? parts.join("_").replaceAll("-", "_") : (parts.at(-1) ?? "");
      return [{ key, name, reader, parameter }];
    }),
  );
  const ofChecks = assetDefinitions.flatMap((reader) =>
    checkInputs(reader).map(({ key, parts }) => {
      const name = parts.at(-1) ?? "";
      const parameter = reader.fn?.parameters.find((each) => each.name === name);
      return { key, name, reader, parameter };
    }),
  );
  return [...ofAssets, ...ofChecks];
}

/** The further assets that a check reads, where the name of the input gives the key. */
export function checkInputs({ call, specs }: Assets): Key[] {
  const ins =
    specs.length === 0 ? (given(call, "additional_ins") ?? given(call, "ins")) : undefined;
  return namedEntries(ins).flatMap(({ name, key: label, value }) => {
    if (value.kind !== "call" || given(value, "key", 0)) return [];
    const prefix = partsOf(given(value, "key_prefix", 2));
    return prefix ? newKey([...prefix, name], label.at) : [];
  });
}
