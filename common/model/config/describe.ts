/** Types, limits and values in words, for messages, hovers and forms. */
import type { ConfigType, Constraints, Scalar } from "./schema.ts";
import type { ConfigValue } from "./value.ts";

const scalars: Record<Scalar, { one: string; many: string }> = {
  string: { one: "a string", many: "strings" },
  int: { one: "an integer", many: "integers" },
  float: { one: "a number", many: "numbers" },
  bool: { one: "true or false", many: "booleans" },
};

// Enough to recognise a list or a string by, while a message stays a line or two.
const maxListed = 8;
const maxQuotedLength = 40;

/** Completes "must be …". */
export function describeType(type: ConfigType): string {
  switch (type.kind) {
    case "any":
      return "any value";
    case "scalar":
    case "scalar-or":
      return scalars[type.scalar].one;
    case "enum":
      return `${type.values.length > 1 ? "one of " : ""}${listNames(type.values, "or")}`;
    case "nullable":
      return `${describeType(type.of)}, or null`;
    case "list":
      return `a list of ${plural(type.of)}`;
    case "map":
      return `a mapping from ${scalars[type.key].many} to ${plural(type.of)}`;
    case "shape":
      return type.fields.length > 0 ? `a mapping with ${listFields(type, "and")}` : "a mapping";
    case "selector":
      return `a mapping with one of ${listFields(type, "or")}`;
  }
}

function plural(type: ConfigType): string {
  switch (type.kind) {
    case "any":
      return "values";
    case "scalar":
    case "scalar-or":
      return scalars[type.scalar].many;
    case "enum":
      return listNames(type.values, "or");
    case "nullable":
      return `${plural(type.of)} or nulls`;
    case "list":
      return `lists of ${plural(type.of)}`;
    default:
      return "mappings";
  }
}

/** One phrase for each limit, each of which completes "must …". */
export function describeConstraints(limits: Constraints): string[] {
  const phrases = [
    limits.gt !== undefined && `be greater than ${limits.gt}`,
    limits.ge !== undefined && `be at least ${limits.ge}`,
    limits.lt !== undefined && `be less than ${limits.lt}`,
    limits.le !== undefined && `be at most ${limits.le}`,
    limits.multipleOf !== undefined && `be a multiple of ${limits.multipleOf}`,
    limits.minLength !== undefined && `have a length of at least ${limits.minLength}`,
    limits.maxLength !== undefined && `have a length of at most ${limits.maxLength}`,
    limits.pattern !== undefined && `match \`${limits.pattern}\``,
  ];
  return phrases.filter((phrase) => phrase !== false);
}

export function describeValue(value: ConfigValue): string {
  switch (value.kind) {
    case "string": {
      const isLong = value.value.length > maxQuotedLength;
      const shown = isLong ? `${value.value.slice(0, maxQuotedLength)}…` : value.value;
      return `the string ${JSON.stringify(shown)}`;
    }
    case "int":
      return `the integer ${value.digits ?? value.value}`;
    case "float":
      return `the float ${Number.isInteger(value.value) ? value.value.toFixed(1) : value.value}`;
    case "bool":
    case "null":
      return String(value.value);
    case "list":
    case "mapping":
      return `a ${value.kind}`;
    case "foreign":
      return value.description;
    case "unknown":
      return "an unknown value";
  }
}

/** "`a`, `b` and `c`", cut short when there are many. */
export function listNames(names: readonly string[], conjunction: "and" | "or"): string {
  const shown = names.slice(0, maxListed).map((name) => `\`${name}\``);
  if (names.length > maxListed) shown.push(`${names.length - maxListed} more`);
  const last = shown.pop() ?? "nothing";
  return shown.length > 0 ? `${shown.join(", ")} ${conjunction} ${last}` : last;
}

export function listFields(
  type: { fields: { name: string }[] },
  conjunction: "and" | "or",
): string {
  return listNames(
    type.fields.map(({ name }) => name),
    conjunction,
  );
}
