/** Assets as `defs.yaml` spells them: a component's specs, and the changes under `post_processing`. */
import { newCall } from "../evaluator/calls.ts";
import { Evaluator } from "../evaluator/evaluator.ts";
import { entryOf, itemsOf, namedEntries, stringOf } from "../evaluator/read.ts";
import { external, str, unknown, unknownFrom } from "../evaluator/values.ts";
import type { Call, Dict, Value } from "../evaluator/values.ts";
import { changeSelected } from "./definitions.ts";
import { keyFromUserString } from "./keys.ts";
import type { Definitions } from "./model.ts";
import { changeSpec, makeSpec } from "./specs.ts";

export function specFromYaml(run: Evaluator, attributes: Value): Value {
  if (attributes.kind !== "dict") return unknownFrom(attributes, attributes.at);
  return makeSpec(run, specCall(run, attributes));
}

export function keyFromYaml(run: Evaluator, text: Value): Value {
  return text.kind === "str" ? keyFromUserString(run, text.value, text.at) : text;
}

export function postProcessed(
  run: Evaluator,
  definitions: Definitions,
  document: Value,
): Definitions {
  const steps = itemsOf(entryOf(entryOf(document, "post_processing"), "assets"));
  return steps.reduce<Definitions>((result, step) => {
    const attributes = entryOf(step, "attributes");
    if (attributes?.kind !== "dict") return result;
    const target = entryOf(step, "target") ?? str("*", step.at);
    // Tags are merged unless the step says otherwise, and all else is replaced.
    const mergesTags = stringOf(entryOf(step, "operation")) !== "replace";
    return changeSelected(run, result, target, (spec) => {
      const changed = changeSpec(run, spec, specCall(run, attributes), false);
      return changed.kind === "spec" && mergesTags
        ? { ...changed, tags: { ...spec.tags, ...changed.tags } }
        : changed;
    });
  }, definitions);
}

/** The call of `AssetSpec` that these attributes stand for. */
function specCall(run: Evaluator, attributes: Dict): Call {
  const args = namedEntries(attributes).map(({ name, key, value }) => ({
    name,
    nameAt: key.at,
    at: value.at,
    value: specArgument(run, name, value),
  }));
  return newCall(run, external("dagster.AssetSpec", attributes.at), args, attributes.at);
}

function specArgument(run: Evaluator, name: string, value: Value): Value {
  if (name === "key") return keyFromYaml(run, value);
  if (name === "partitions_def") return unknown("Dagster resolves the partitions", value.at);
  if (name !== "deps" || value.kind !== "list") return value;
  return run.list(
    value.items.map((item) => keyFromYaml(run, item)),
    value.at,
  );
}
