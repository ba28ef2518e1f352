/** Assets as `defs.yaml` spells them: specs, checks, a `translation`, and `post_processing`. */
import { cachedBy } from "../../../common/collections.ts";
import { changeSelected } from "../dagster/definitions.ts";
import { keyFromUserString, keyOf, partsOf, withPrefix } from "../dagster/keys.ts";
import type { Definitions, Spec } from "../dagster/model.ts";
import { changeSpec, makeSpec } from "../dagster/specs.ts";
import { callValue, newCall } from "../evaluator/calls.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { entryOf, itemsOf, namedEntries, positionals, stringOf } from "../evaluator/read.ts";
import { displayText } from "../evaluator/text.ts";
import { external, native, str, unknownFrom } from "../evaluator/values.ts";
import type { Call, Dict, Value } from "../evaluator/values.ts";
import { fillTemplates, withVariables, type TemplateScope } from "../jinja/values.ts";
import { dictFrom } from "../python/models.ts";

export function specFromYaml(run: Evaluator, attributes: Value): Value {
  if (attributes.kind !== "dict") return attributes;
  return makeSpec(run, callWith(run, "AssetSpec", attributes));
}

export function checkFromYaml(run: Evaluator, attributes: Value): Value {
  return attributes.kind === "dict" ? callWith(run, "AssetCheckSpec", attributes) : attributes;
}

export function keyFromYaml(run: Evaluator, text: Value): Value {
  return text.kind === "str" ? keyFromUserString(run, text.value, text.at) : text;
}

const partitionClasses: Record<string, string | undefined> = {
  hourly: "HourlyPartitionsDefinition",
  daily: "DailyPartitionsDefinition",
  weekly: "WeeklyPartitionsDefinition",
  time_window: "TimeWindowPartitionsDefinition",
  static: "StaticPartitionsDefinition",
};

/** All the assets that one mapping is applied to get the same definition. */
export const partitionsFromYaml = cachedBy((written: Value, run: Evaluator): Value => {
  if (written.kind !== "dict") return written;
  const type = stringOf(entryOf(written, "type")) ?? "";
  const name = partitionClasses[type];
  if (!name) return unknownFrom(undefined, written.at);
  const call = callWith(run, name, written);
  call.args = call.args.flatMap((argument) => {
    if (argument.name === "type") return [];
    const isRenamed = type === "time_window" && argument.name?.endsWith("_date");
    return isRenamed ? { ...argument, name: argument.name?.replace("_date", "") } : argument;
  });
  return callValue(run, call);
});

/**
 * A `translation` attribute as the function that Dagster makes of it, from a spec and its subject
 * to a spec. `variablesOf` names the subject for templates.
 */
export function translationFromYaml(
  written: Value | undefined,
  scope: TemplateScope,
  variablesOf: (run: Evaluator, subject: Value) => Record<string, Value>,
): Value | undefined {
  if (!written || written.kind === "none") return undefined;
  return native((run, call) => {
    const [spec, subject] = positionals(call);
    if (spec?.kind !== "spec" || !subject) return spec ?? call;
    const inner = withVariables(scope, { ...variablesOf(run, subject), spec });
    const attributes = fillTemplates(run, written, inner);
    return attributes.kind === "dict" ? changed(run, spec, attributes, true) : attributes;
  }, written.at);
}

export function postProcessed(
  run: Evaluator,
  definitions: Definitions,
  document: Value,
  scope: TemplateScope,
): Definitions {
  const steps = itemsOf(entryOf(entryOf(document, "post_processing"), "assets"));
  return steps.reduce<Definitions>((result, step) => {
    const written = entryOf(step, "attributes");
    if (written?.kind !== "dict") return result;
    const target = entryOf(step, "target") ?? str("*", step.at);
    const mergesTags = stringOf(entryOf(step, "operation")) !== "replace";
    return changeSelected(run, result, target, (asset) => {
      const inner = withVariables(scope, { asset });
      const attributes = run.inBulk(() => fillTemplates(run, written, inner));
      return attributes.kind === "dict" ? changed(run, asset, attributes, mergesTags) : asset;
    });
  }, definitions);
}

/** All but tags are replaced. */
function changed(run: Evaluator, spec: Spec, attributes: Dict, mergesTags: boolean): Value {
  const result = changeSpec(run, spec, callWith(run, "AssetSpec", attributes), false);
  if (result.kind !== "spec") return result;
  const tags = mergesTags ? { ...spec.tags, ...result.tags } : result.tags;
  const written = entryOf(attributes, "key_prefix");
  if (!written || written.kind === "none") return { ...result, tags };
  const prefix = partsOf(written);
  return prefix ? { ...result, tags, key: withPrefix(result.key, prefix) } : keyOf(run, written);
}

/** The call of one of Dagster's classes that these attributes stand for. */
function callWith(run: Evaluator, type: string, attributes: Dict): Call {
  const args = namedEntries(attributes).map(({ name, key, value }) => ({
    name,
    nameAt: key.at,
    at: value.at,
    value: argumentFrom(run, name, value),
  }));
  return newCall(run, external(`dagster.${type}`, attributes.at), args, attributes.at);
}

function argumentFrom(run: Evaluator, name: string, value: Value): Value {
  if (name === "key" || name === "asset") return keyFromYaml(run, value);
  if (name === "partitions_def") return partitionsFromYaml(value, run);
  if (name === "tags" && value.kind === "dict") {
    const asText = (tag: Value): Value => {
      const text = displayText(run, tag);
      return text === undefined ? tag : str(text, tag.at);
    };
    const tags = namedEntries(value).map((tag) => [tag.name, asText(tag.value)] as const);
    return dictFrom(run, tags, value.at);
  }
  if (name !== "deps" || value.kind !== "list") return value;
  return run.list(
    value.items.map((item) => keyFromYaml(run, item)),
    value.at,
  );
}
