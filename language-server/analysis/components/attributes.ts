/** Converts the attributes of a `defs.yaml` as the annotations of the project's own class ask. */
import { typeArguments, typeName, unionOf, withoutMetadata } from "../config/annotations.ts";
import { invoke } from "../evaluator/calls.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { entryOf, fieldsOf, given, memberOf } from "../evaluator/read.ts";
import { modelFrom } from "../evaluator/records.ts";
import { unknown, unknownFrom } from "../evaluator/values.ts";
import type { Call, ClassValue, Dict, Value } from "../evaluator/values.ts";
import { fillTemplates, mapTemplates, type TemplateScope } from "../jinja/values.ts";
import { dictFrom, firstArgument, objectWith } from "../python/models.ts";
import { checkFromYaml, keyFromYaml, specFromYaml } from "./specs.ts";

/** The arguments of the class's constructor. */
export function resolvedFields(
  run: Evaluator,
  type: ClassValue,
  attributes: Dict,
  scope: TemplateScope,
): Dict {
  const init = memberOf(type, "__init__");
  const declared = init?.kind === "function" ? init.parameters : fieldsOf(type);
  const fields = declared.flatMap(({ name, annotation }) => {
    const value = entryOf(attributes, name);
    return value ? [[name, resolved(run, annotation, value, scope)] as const] : [];
  });
  return dictFrom(run, fields, attributes.at);
}

export function construct(run: Evaluator, type: ClassValue, fields: Dict): Value {
  return modelFrom(run, type.form ? type : { ...type, form: "model" }, fields);
}

const ownResolvers: Record<string, ((run: Evaluator, value: Value) => Value) | undefined> = {
  "dagster.ResolvedAssetSpec": specFromYaml,
  "dagster.ResolvedAssetKey": keyFromYaml,
  "dagster.ResolvedAssetCheckSpec": checkFromYaml,
};

function resolved(
  run: Evaluator,
  annotation: Value | undefined,
  value: Value,
  scope: TemplateScope,
): Value {
  if (!annotation || value.kind === "none" || isPlain(annotation))
    return fillTemplates(run, value, scope);
  const { type, metadata } = withoutMetadata(annotation);
  const resolver = metadata.find(
    (each): each is Call => each.kind === "call" && each.name.startsWith("dagster.Resolver"),
  );
  if (resolver && resolver.name !== "dagster.Resolver.default")
    return byResolver(run, resolver, value, scope);
  if (type !== annotation) return resolved(run, type, value, scope);

  const [only, other] = unionOf(type).options;
  if (!only || other) return unresolved(value);
  if (only !== type) return resolved(run, only, value, scope);
  const own = ownResolvers[typeName(type) ?? ""];
  if (own) return own(run, fillTemplates(run, value, scope));
  // One template may stand for the whole of an attribute of any type.
  if (value.kind === "str") return fillTemplates(run, value, scope);
  if (type.kind === "class" && value.kind === "dict") {
    return type.externalBases.includes("dagster.Resolvable")
      ? construct(run, type, resolvedFields(run, type, value, scope))
      : mapTemplates(run, value, unresolved);
  }
  const [item, more] = typeArguments(type);
  if (!item || more || value.kind !== "list") return unresolved(value);
  return run.list(
    value.items.map((each) => resolved(run, item, each, scope)),
    value.at,
  );
}

/** A resolver's function gets its attribute as a model, which only for a plain type is the value itself. */
function byResolver(run: Evaluator, resolver: Call, value: Value, scope: TemplateScope): Value {
  if (resolver.name === "dagster.Resolver.passthrough") return value;
  const [fn, modelType] = [given(resolver, "fn", 0), given(resolver, "model_field_type")];
  const takesValue = modelType
    ? isPlain(modelType)
    : value.kind !== "dict" && value.kind !== "list";
  const isUsual = resolver.args.every(
    ({ name }) => !/^(inject_|model_field_name)/.test(name ?? ""),
  );
  if (resolver.name !== "dagster.Resolver" || !fn || !takesValue || !isUsual)
    return unresolved(value);
  const injected = value.kind === "str" ? fillTemplates(run, value, scope) : value;
  if (value.kind === "str" && injected.kind !== "str") return injected;
  const context = objectWith(
    { resolve_value: (inner, call) => fillTemplates(inner, firstArgument(inner, call), scope) },
    value.at,
  );
  const result = invoke(run, fn, [context, injected], value.at);
  return result.kind === "member" ? unknownFrom(result, value.at) : result;
}

const unresolved = ({ at }: Value): Value =>
  unknown("Dagster works out an attribute of the component as it loads it", at);

/** Whether Dagster does no more to such a value than fill its templates in. */
function isPlain(annotation: Value): boolean {
  if (annotation.kind === "union") return annotation.options.every(isPlain);
  if (annotation.kind === "generic") return annotation.args.every(isPlain);
  if (annotation.kind === "class") return annotation.form === "enum";
  return !("name" in annotation && annotation.name?.startsWith("dagster"));
}
