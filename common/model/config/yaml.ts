/** Run config as YAML text, for callers that need no source positions. */
import { stringify, type ScalarTag } from "yaml";
import { exactNumber } from "../exact-numbers.ts";
import type { Json, JsonObject } from "../json.ts";
import { describeValue } from "./describe.ts";
import { toJson, type ScalarValue } from "./value.ts";
import { needsQuotes, readScalar, writeNumber } from "./yaml-scalar.ts";
import { readYamlTree } from "./yaml-tree.ts";

/** `line` counts from one. */
export type ParsedYaml =
  { ok: true; value: JsonObject } | { ok: false; message: string; line: number };

/** `exactly` keeps `1.0` and long integers as `exact-numbers.ts` does, for config that is only sent. */
export function parseConfigYaml(text: string, { exactly = false } = {}): ParsedYaml {
  const { value, fault } = readYamlTree("", text);
  if (fault) return { ok: false, message: fault.message, line: fault.span.start.line + 1 };
  const json = toJson(value, exactly ? exactScalar : undefined);
  if (typeof json === "object" && json !== null && !Array.isArray(json)) {
    return { ok: true, value: json };
  }
  const found = json === undefined ? "binary data or a timestamp" : describeValue(value);
  return { ok: false, message: `Run config must be a plain mapping, not ${found}.`, line: 1 };
}

function exactScalar({ kind, value, unquoted = "" }: ScalarValue & { unquoted?: string }): Json {
  if (kind === "float" && Number.isInteger(value)) return exactNumber(value.toExponential());
  return kind === "int" && /^-?[1-9]\d*$/.test(unquoted) ? exactNumber(unquoted) : value;
}

// One tag for all that is not a string. Its `test` makes the library quote strings that look alike.
const unquotedScalars: ScalarTag = {
  tag: "!unquoted",
  default: true,
  test: needsQuotes,
  identify: (value) => value === null || typeof value === "number" || typeof value === "boolean",
  resolve: (text) => readScalar(text).value,
  stringify: ({ value }) => (typeof value === "number" ? writeNumber(value) : String(value)),
};

export function writeConfigYaml(value: Json): string {
  return stringify(value, {
    schema: "failsafe",
    customTags: [unquotedScalars],
    aliasDuplicateObjects: false,
    lineWidth: 0,
  });
}
