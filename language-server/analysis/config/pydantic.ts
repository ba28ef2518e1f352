/** A `Config` class as Pydantic sees it, before Dagster turns it into a schema. */
import type { Constraints } from "../../../common/model/config/schema.ts";
import {
  argumentOf,
  booleanOf,
  fieldsOf,
  given,
  namedEntries,
  numberOf,
  stringOf,
} from "../evaluator/read.ts";
import { isOpaque } from "../evaluator/values.ts";
import type { Call, ClassValue, Field, Value } from "../evaluator/values.ts";
import type { Place } from "../syntax/source.ts";
import { hasKnownBases, typeName, withoutMetadata } from "./annotations.ts";

export interface PydanticModel {
  fields: ModelField[];
  allowsExtra: boolean;
  /** Whether its own code sees a value before Pydantic does, and may repair it. */
  preprocesses: boolean;
}

export interface ModelField {
  attribute: string;
  /** The alias, or else the attribute. */
  name: string;
  at: Place;
  annotation: Value;
  annotationAt: Place;
  required: boolean;
  default?: Value;
  description?: string;
  discriminator?: string;
  constraints: Constraints;
  /** Whether its annotation carries something that may be a validator. */
  preprocessed: boolean;
}

/** Nothing if the names of its fields cannot all be known. */
export function modelOf(type: ClassValue): PydanticModel | undefined {
  const settings = settingsOf(type);
  if (!settings || !hasKnownBases(type)) return undefined;
  const fields: ModelField[] = [];
  for (const declared of fieldsOf(type)) {
    const { name, annotation } = declared;
    if (/^_|^model_config$/.test(name) || typeName(annotation) === "typing.ClassVar") continue;
    const read = readField(declared);
    if (!read) return undefined;
    fields.push(read);
  }
  const extra = settings.get("extra");
  const allowsExtra = extra
    ? stringOf(extra) !== "ignore"
    : type.externalBases.includes("dagster.PermissiveConfig");
  return { fields, allowsExtra, preprocesses: type.lineage.some(preprocesses) };
}

const harmlessSettings = /^(extra|frozen|arbitrary_types_allowed|protected_namespaces|title)$/;

function settingsOf(type: ClassValue): Map<string, Value> | undefined {
  const settings = new Map<string, Value>();
  for (const { members, node } of type.lineage.toReversed()) {
    if (members.has("Config") || node?.bases.some(({ name }) => name)) return undefined;
    const config = members.get("model_config");
    if (!config) continue;
    if ((config.kind !== "call" && config.kind !== "dict") || config.gap) return undefined;
    for (const { name, value } of config.kind === "call" ? config.args : namedEntries(config)) {
      if (name === undefined || !harmlessSettings.test(name)) return undefined;
      settings.set(name, value);
    }
  }
  return settings;
}

export function preprocesses({ members }: ClassValue): boolean {
  const runsFirst = (decorator: Value): boolean => {
    if (decorator.kind !== "call" || !decorator.name.endsWith("validator")) return false;
    const mode = stringOf(given(decorator, "mode")) ?? "after";
    return mode !== "after" || booleanOf(given(decorator, "pre")) === true;
  };
  return [...members].some(
    ([name, member]) =>
      name === "__init__" || (member.kind === "function" && member.decorators.some(runsFirst)),
  );
}

export function readField(declared: Field): ModelField | undefined {
  if (declared.conditional) return undefined;
  const { type, metadata } = withoutMetadata(declared.annotation);
  const infos = [...metadata, declared.default].filter(isFieldCall);
  const setting = (name: string, position?: number): Value | undefined =>
    infos.flatMap((info) => argumentOf(info, name, position)?.value ?? []).at(-1);

  const alias = setting("alias");
  const name = alias && alias.kind !== "none" ? stringOf(alias) : declared.name;
  if (name === undefined || infos.some(({ gap }) => gap) || setting("validation_alias")) {
    return undefined;
  }
  const written = isFieldCall(declared.default) ? undefined : declared.default;
  const fallback = [written, setting("default", 0)].find(
    (value) => value && typeName(value) !== "builtins.Ellipsis",
  );
  const limits = [type, ...metadata, ...infos].map(constraintsOf);
  return {
    attribute: declared.name,
    name,
    at: declared.at,
    annotation: type,
    annotationAt: declared.annotationAt,
    required: !fallback && !setting("default_factory"),
    default: fallback,
    description: stringOf(setting("description")),
    discriminator: stringOf(setting("discriminator")),
    constraints: Object.assign({}, ...limits) as Constraints,
    preprocessed: metadata.some((item) => isOpaque(item) && !constraintsOf(item)),
  };
}

function isFieldCall(value: Value | undefined): value is Call {
  return value?.kind === "call" && value.name === "pydantic.Field";
}

const limitKeywords = {
  gt: "gt",
  ge: "ge",
  lt: "lt",
  le: "le",
  multiple_of: "multipleOf",
  min_length: "minLength",
  max_length: "maxLength",
} as const;

const limitMarkers: Record<string, keyof Constraints | undefined> = {
  "annotated_types.Gt": "gt",
  "annotated_types.Ge": "ge",
  "annotated_types.Lt": "lt",
  "annotated_types.Le": "le",
  "annotated_types.MinLen": "minLength",
  "annotated_types.MaxLen": "maxLength",
};

const signLimits: Record<string, Constraints> = {
  Positive: { gt: 0 },
  Negative: { lt: 0 },
  NonNegative: { ge: 0 },
  NonPositive: { le: 0 },
};

function constraintsOf(value: Value): Constraints | undefined {
  if (value.kind === "external") {
    return signLimits[/^pydantic\.(\w+)(?:Int|Float)$/.exec(value.name)?.[1] ?? ""];
  }
  const marker = value.kind === "call" ? limitMarkers[value.name] : undefined;
  const bound = value.kind === "call" ? numberOf(value.args[0]?.value) : undefined;
  if (marker && bound !== undefined) return { [marker]: bound };
  const setsLimits = /^pydantic\.(Field|con(int|float|str|list))$/;
  if (value.kind !== "call" || !setsLimits.test(value.name)) return undefined;
  if (given(value, "strip_whitespace")) return undefined;
  const limits: Constraints = {};
  for (const [keyword, limit] of Object.entries(limitKeywords)) {
    const number = numberOf(given(value, keyword));
    if (number !== undefined) limits[limit] = number;
  }
  const pattern = stringOf(given(value, "pattern"));
  return pattern === undefined ? limits : { ...limits, pattern };
}
