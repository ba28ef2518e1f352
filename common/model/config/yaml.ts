/** Run config as YAML text, for callers that need no source positions. */
import { Document, type ScalarTag } from "yaml";
import { exactFloat, exactNumber, isMapping, wrappedNumber } from "../exact-numbers.ts";
import type { Json, JsonObject } from "../json.ts";
import { describeValue } from "./describe.ts";
import { fromJson, toJson, type ScalarValue } from "./value.ts";
import { restoreComments } from "./yaml-comments.ts";
import { needsQuotes, readScalar, writeScalar } from "./yaml-scalar.ts";
import { readYamlTree } from "./yaml-tree.ts";

/** `line` counts from one. */
export type ParsedYaml =
  { ok: true; value: JsonObject } | { ok: false; message: string; line: number };

/** Numbers that JavaScript would change are wrapped, as `exact-numbers.ts` describes. */
export function parseConfigYaml(text: string): ParsedYaml {
  const { value, fault } = readYamlTree("", text);
  if (fault) return { ok: false, message: fault.message, line: fault.span.start.line + 1 };
  const json = toJson(value, exactScalar);
  if (isMapping(json)) return { ok: true, value: json };
  const message =
    json === undefined
      ? "Config travels as JSON, which has no `.nan`, binary data or timestamps."
      : `Run config must be a plain mapping, not ${describeValue(value)}.`;
  return { ok: false, message, line: 1 };
}

function exactScalar(scalar: ScalarValue): Json | undefined {
  if (Number.isNaN(scalar.value)) return undefined;
  if (scalar.kind === "float") return exactFloat(scalar.value);
  return scalar.kind === "int" && scalar.digits ? exactNumber(scalar.digits) : scalar.value;
}

// One tag for all that is not a string. Its `test` makes the library quote strings that look alike.
const unquotedScalars: ScalarTag = {
  tag: "!unquoted",
  default: true,
  test: needsQuotes,
  identify: (value) =>
    value === null ||
    typeof value === "number" ||
    typeof value === "boolean" ||
    wrappedNumber(value) !== undefined,
  resolve: (text) => readScalar(text).value,
  stringify: ({ value }) => writeScalar(fromJson(value as Json) as ScalarValue),
};

/** `earlier` is text whose comments are to be kept. */
export function writeConfigYaml(value: Json, earlier = ""): string {
  const document = new Document(value, {
    schema: "failsafe",
    customTags: [unquotedScalars],
    aliasDuplicateObjects: false,
  });
  restoreComments(document, earlier);
  return document.toString({ lineWidth: 0 });
}
