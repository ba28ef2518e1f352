/** The JSON Schema that Pydantic gives for a component's attributes, as a config type. */
import { groupBy } from "../../../common/collections.ts";
import {
  anyType,
  fieldsOf,
  type ConfigType,
  type Scalar,
} from "../../../common/model/config/schema.ts";
import { scalar, shape } from "../config/fields.ts";
import { listIn, mappingIn, textIn, textsIn } from "../dbt/data.ts";
import { isMapping, type Data, type Mapping } from "../jinja/engine.ts";
import { listOf, mapping, nullable, oneOf, orText } from "./known-schemas.ts";

const scalars: Record<string, Scalar | undefined> = {
  string: "string",
  integer: "int",
  number: "float",
  boolean: "bool",
};

export function fromJsonSchema(root: Mapping): ConfigType {
  const definitions = mappingIn(root.$defs);
  // A model that holds itself finds `any` here.
  const converted = new Map<string, ConfigType>();
  const convert = (data: Data | undefined): ConfigType => {
    const schema = mappingIn(data);
    const name = textIn(schema.$ref)?.replace(/.*\//, "");
    if (name !== undefined) {
      if (!converted.has(name)) converted.set(name, anyType).set(name, convert(definitions[name]));
      return converted.get(name) ?? anyType;
    }
    const options = schema.anyOf ?? schema.oneOf;
    if (options) return unionOf(listIn(options).map(mappingIn), convert);
    const choices = listIn(schema.enum ?? schema.const);
    if (choices.length > 0)
      return choices.every((each) => typeof each === "string") ? oneOf(...choices) : anyType;
    if (schema.type === "array") return listOf(convert(schema.items));
    if (schema.type === "object") return objectOf(schema, convert);
    const plain = scalars[textIn(schema.type) ?? ""];
    // A format, such as that of a date, may be given in several ways.
    return plain && !schema.format ? scalar(plain) : anyType;
  };
  return convert(root);
}

type Convert = (schema: Data | undefined) => ConfigType;

function objectOf(
  { properties, required, additionalProperties: others }: Mapping,
  convert: Convert,
): ConfigType {
  if (!isMapping(properties)) {
    const of = convert(others);
    return of.kind === "shape" ? { kind: "map", key: "string", of } : mapping;
  }
  const fields = Object.entries(properties).map(([name, schema]) => ({
    name,
    type: convert(schema),
    required: textsIn(required).includes(name),
    description: textIn(mappingIn(schema).description),
  }));
  return shape(fields, others !== false);
}

function unionOf(options: Mapping[], convert: Convert): ConfigType {
  const isText = (option: Mapping): boolean =>
    option.type === "string" && Object.keys(option).length === 1;
  const others = options.filter((option) => option.type !== "null" && !isText(option)).map(convert);
  const main = others.length > 0 ? merged(others) : scalar("string");
  const type =
    others.length > 0 && main.kind !== "any" && options.some(isText) ? orText(main) : main;
  return options.some((option) => option.type === "null") ? nullable(type) : type;
}

/** One type that takes all that any of these takes. */
function merged(types: ConfigType[]): ConfigType {
  const [first = anyType] = types;
  if (new Set(types.map((type) => JSON.stringify(type))).size === 1) return first;
  if (types.every((type) => type.kind === "enum"))
    return oneOf(...types.flatMap(({ values }) => values));
  if (!types.every((type) => type.kind === "shape")) return anyType;
  const fields = [...groupBy(types.flatMap(fieldsOf), ({ name }) => name)].map(([name, alike]) => ({
    name,
    description: alike[0]?.description,
    type: merged(alike.map(({ type }) => type)),
    required: alike.length === types.length && alike.every(({ required }) => required),
  }));
  return shape(
    fields,
    types.some(({ open }) => open),
  );
}
