/** YAML, JSON, TOML and CSV that code reads as it is imported. */
import { parse as parseToml } from "smol-toml";
import { isAlias, isMap, isNode, isScalar, isSeq } from "yaml";
import type { Document, Node } from "yaml";
import { cachedBy } from "../../../common/collections.ts";
import { parseYamlDocument } from "../../../common/model/config/yaml-document.ts";
import { readScalar } from "../../../common/model/config/yaml-scalar.ts";
import { setEntry } from "../evaluator/containers.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { limits } from "../evaluator/limits.ts";
import { given, itemsOf } from "../evaluator/read.ts";
import { bool, none, str, unknown, type Model, type Str, type Value } from "../evaluator/values.ts";
import { textOf, type Place } from "../syntax/source.ts";
import { readText } from "./files.ts";
import { dictFrom, pathOf, unreadable, type Models } from "./models.ts";

// The YAML parser reads about a megabyte a second, and tables of assets are far smaller.
const maxTextLength = 3_000_000;

const parsing =
  (parse: (run: Evaluator, text: Str) => Value): Model =>
  (run, call) => {
    const input = call.args[0]?.value;
    const text = input?.kind === "object" ? input.attributes.content : input;
    return text?.kind === "str" ? parse(run, text) : unreadable(call);
  };

const withParser = (format: string, parse: (text: string) => unknown): Model =>
  parsing((run, { value, at }) => {
    if (value.length > maxTextLength) return unknown(`the ${format} is too large to read`, at);
    let data: unknown;
    try {
      data = parse(value);
    } catch {
      return run.fail("ValueError", `the ${format} does not parse`, at);
    }
    return fromData(run, data, { ...at, end: at.start });
  });

export function fromData(run: Evaluator, data: unknown, at: Place): Value {
  run.spend();
  if (typeof data === "string") return str(data, at);
  if (typeof data === "boolean") return bool(data, at);
  if (typeof data === "number")
    return { kind: Number.isInteger(data) ? "int" : "float", value: data, at };
  if (data === null || data === undefined) return none(at);
  if (Array.isArray(data))
    return run.list(
      data.map((item) => fromData(run, item, at)),
      at,
    );
  if (typeof data !== "object" || data instanceof Date) return unknown("it is a date", at);
  return dictFrom(
    run,
    Object.entries(data).map(([name, item]) => [name, fromData(run, item, at)]),
    at,
  );
}

const documentOf = ({ text }: { text: string }): Document =>
  parseYamlDocument(text, { schema: "failsafe", uniqueKeys: false });
const documentOfFile = cachedBy(documentOf);

export function documentsOf(text: Str): Str[] {
  const starts = [0, ...[...text.value.matchAll(/(?<=[\r\n])---/g)].map(({ index }) => index)];
  if (starts.length === 1) return [text];
  const isFile = text.value === text.at.source.text;
  return starts.map((start, index) => {
    const end = starts[index + 1] ?? text.value.length;
    const at = isFile ? { source: text.at.source, start, end } : text.at;
    return str(text.value.slice(start, end), at);
  });
}

/** PyYAML makes date objects, which are not modelled. Dagster has it leave them as text. */
type Dates = "parsed" | "text";

function scalarOf(node: unknown, at: Place, dates: Dates): Value {
  if (!isScalar(node)) return none(at);
  const text = node.source ?? "";
  if (node.tag && !node.tag.endsWith(":str"))
    return unknown(`the YAML has the tag ${node.tag}`, at);
  if (node.type !== "PLAIN" || node.tag) return str(text, at);
  if (dates === "parsed" && /^\d{4}-\d\d-\d\d($|[Tt ]+\d+:)/.test(text))
    return unknown("it is a date", at);
  const scalar = readScalar(text);
  if (scalar.kind === "null") return none(at);
  return scalar.kind === "string" ? str(text, at) : { ...scalar, at };
}

/** Where the text is a file, or a document of one, each value gets its own place in it. */
export function parseYaml(
  run: Evaluator,
  { value: text, at }: Str,
  dates: Dates = "parsed",
): Value {
  if (text.length > maxTextLength) return unknown("the YAML is too large to read", at);
  const isFile = text === at.source.text;
  const document = isFile ? documentOfFile(at.source) : documentOf({ text });
  const offset = isFile ? 0 : text === textOf(at) ? at.start : undefined;
  const placeOf = (range: readonly [number, number, ...number[]] | null | undefined): Place =>
    range && offset !== undefined
      ? { source: at.source, start: offset + range[0], end: offset + range[1] }
      : { source: at.source, start: at.start, end: at.end };
  const [error] = document.errors;
  if (error) return run.fail("YAMLError", "the YAML does not parse", placeOf(error.pos));

  const anchors = new Map<string, Value>();
  const convert = (node: unknown, depth: number): Value => {
    const value = convertNew(node, depth);
    if (isNode(node) && node.anchor) anchors.set(node.anchor, value);
    return value;
  };
  const convertNew = (node: unknown, depth: number): Value => {
    run.spend();
    const place = placeOf((node as Node | null)?.range);
    if (depth > limits.callDepth) return unknown("the YAML is nested too deeply", place);
    if (isAlias(node))
      return anchors.get(node.source) ?? unknown("the YAML alias has no anchor", place);
    if (isSeq(node))
      return run.list(
        node.items.map((item) => convert(item, depth + 1)),
        place,
      );
    if (!isMap(node)) return scalarOf(node, place, dates);
    const dict = run.dict(place);
    for (const { key, value } of node.items) {
      const item = convert(value, depth + 1);
      if (!isScalar(key) || key.source !== "<<") setEntry(run, dict, convert(key, depth + 1), item);
      else {
        for (const merged of item.kind === "dict" ? [item] : itemsOf(item)) {
          for (const [hash, entry] of merged.kind === "dict" ? merged.entries : []) {
            if (!dict.entries.has(hash)) dict.entries.set(hash, entry);
          }
        }
      }
    }
    return dict;
  };
  return convert(document.contents, 0);
}

/** What `config_from_files` reads. With several files or a glob, merging is left to Dagster. */
export const mergedYamlFiles: Model = (run, call) => {
  const [only, other] = itemsOf(given(call, "config_files", 0));
  const path = other ? undefined : pathOf(only);
  const text = path === undefined ? unreadable(call) : readText(run, path, call.at);
  return text.kind === "str" ? parseYaml(run, text) : text;
};

/** Rows of a file with no quoted cells, as `csv.DictReader` gives them. */
const csvRecords = parsing((run, { value, at }) => {
  if (value.includes('"') || value.length > maxTextLength)
    return unknown("the CSV is not plain", at);
  const [header = [], ...rows] = value
    .split(/\r?\n/)
    .filter(Boolean)
    .map((line) => line.split(","));
  const records = rows.map((row) =>
    Object.fromEntries(header.map((name, index) => [name, row[index]])),
  );
  return fromData(run, records, { ...at, end: at.start });
});

const yaml = parsing(parseYaml);
const json = withParser("JSON", JSON.parse);
const toml = withParser("TOML", parseToml);

export const data: Models = {
  "yaml.safe_load": yaml,
  "yaml.full_load": yaml,
  "yaml.load": yaml,
  "yaml.safe_load_all": parsing((run, text) =>
    run.list(
      documentsOf(text).map((each) => parseYaml(run, each)),
      text.at,
    ),
  ),
  "csv.DictReader": (run, call) => (call.args.length === 1 ? csvRecords(run, call) : call),
  "json.load": json,
  "json.loads": json,
  ...Object.fromEntries(
    ["tomllib", "tomli", "toml"].flatMap((module) => [
      [`${module}.load`, toml],
      [`${module}.loads`, toml],
    ]),
  ),
};
