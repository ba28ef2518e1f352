/** Reads YAML as Dagster does, keeping the place of every key and value. */
import { isAlias, isScalar, isSeq, LineCounter } from "yaml";
import type { ParsedNode, Scalar, YAMLError, YAMLMap } from "yaml";
import type { Position, Span } from "../span.ts";
import { emptyMapping, keyName, type ConfigEntry, type ConfigValue } from "./value.ts";
import { parseYamlDocument } from "./yaml-document.ts";
import { readScalar } from "./yaml-scalar.ts";

export interface YamlFault {
  message: string;
  span: Span;
}

export interface YamlTree {
  /** An empty mapping for a text with no content. After a fault, the best guess. */
  value: ConfigValue;
  fault?: YamlFault;
  /** Keys that a later key of the same mapping overrides. */
  repeatedKeys: { first: ConfigValue; again: ConfigValue }[];
}

// Aliases of aliases grow exponentially. Real run config has some hundreds of values.
const maxValues = 200_000;
const standardTag = "tag:yaml.org,2002:";

export function readYamlTree(file: string, text: string): YamlTree {
  const lineCounter = new LineCounter();
  const source = text.replace(/^\uFEFF/, "").replace(/\r(?!\n)/g, "\n");
  const options = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, lineCounter };
  const { contents, errors } = parseYamlDocument(source, options);

  const reader = new TreeReader(file, lineCounter);
  if (errors[0]) reader.fail(wordError(errors[0], source), errors[0].pos);
  const read = reader.read(contents);
  const value = read.kind === "null" ? emptyMapping : read;
  return { value, fault: reader.fault, repeatedKeys: reader.repeatedKeys };
}

function wordError({ code, message, pos }: YAMLError, source: string): string {
  if (code === "MULTIPLE_DOCS")
    return "Run config must be one YAML document, and `---` starts another.";
  if (source.slice(...pos).includes("\u00A0")) {
    return "This is not valid YAML. There is a non-breaking space here, which has to be a plain one.";
  }
  return `This is not valid YAML. ${message.replace(/\.?$/, ".")}`;
}

class TreeReader {
  fault: YamlFault | undefined;
  readonly repeatedKeys: YamlTree["repeatedKeys"] = [];
  readonly #anchors = new Map<string, { value: ConfigValue; size: number }>();
  #size = 0;
  readonly #file: string;
  readonly #lines: LineCounter;

  constructor(file: string, lines: LineCounter) {
    this.#file = file;
    this.#lines = lines;
  }

  read(node: ParsedNode | null): ConfigValue {
    if (node === null) return { kind: "null", value: null };
    const sizeBefore = this.#size++;
    const value = this.#readContent(node);
    if (!isAlias(node) && node.anchor) {
      this.#anchors.set(node.anchor, { value, size: this.#size - sizeBefore });
    }
    if (this.#size <= maxValues) return value;
    return this.fail(`This YAML expands to more than ${maxValues} values.`, node.range);
  }

  fail(message: string, range: readonly number[]): ConfigValue {
    this.fault ??= { message, span: this.#span(range) };
    return { kind: "unknown" };
  }

  #readContent(node: ParsedNode): ConfigValue {
    const span = this.#span(node.range);
    if (isAlias(node)) {
      const anchor = this.#anchors.get(node.source);
      if (!anchor) return this.fail(`No \`&${node.source}\` comes before this alias.`, node.range);
      this.#size += anchor.size;
      return { ...anchor.value, span };
    }
    if (node.tag && node.tag !== "!" && !/^tag:yaml\.org,2002:\w+$/.test(node.tag)) {
      return this.fail(`Dagster does not read the tag \`${node.tag}\`.`, node.range);
    }
    if (isScalar(node)) return { ...readScalarNode(node), span };
    if (isSeq(node)) {
      return {
        kind: "list",
        items: node.items.map((item) => this.read(item)),
        complete: true,
        span,
      };
    }
    return { kind: "mapping", entries: this.#readEntries(node), complete: true, span };
  }

  #readEntries(node: YAMLMap.Parsed): ConfigEntry[] {
    const merged: ConfigEntry[] = [];
    const own = new Map<string, ConfigEntry>();
    for (const pair of node.items) {
      const [key, value] = [this.read(pair.key), this.read(pair.value)];
      if (key.unquoted === "<<") {
        // The first of several sources wins, and so does whatever comes last in `merged`.
        for (const source of value.kind === "list" ? value.items.toReversed() : [value]) {
          if (source.kind === "mapping") merged.push(...source.entries);
          else this.fail("`<<` takes a mapping, or a list of mappings.", pair.key.range);
        }
        continue;
      }
      const first = own.get(identity(key))?.key;
      if (first) this.repeatedKeys.push({ first, again: key });
      own.set(identity(key), { key, value });
    }
    const entries = [...merged, ...own.values()];
    return [...new Map(entries.map((entry) => [identity(entry.key), entry])).values()];
  }

  #span([start = 0, end = start]: readonly number[]): Span {
    return { file: this.#file, start: this.#position(start), end: this.#position(end) };
  }

  #position(offset: number): Position {
    const { line, col } = this.#lines.linePos(offset);
    return { line: line - 1, character: col - 1 };
  }
}

function identity(key: ConfigValue): string {
  return `${key.kind} ${keyName(key)}`;
}

function readScalarNode({ source, tag, type }: Scalar.Parsed): ConfigValue {
  switch (tag?.replace(standardTag, "")) {
    case undefined:
      if (type !== "PLAIN") return { kind: "string", value: source };
      return { ...readScalar(source), unquoted: source };
    case "str":
      return { kind: "string", value: source };
    case "float":
      return { kind: "float", value: Number(source) };
    case "int":
    case "bool":
    case "null":
      return readScalar(source);
    default:
      return { kind: "unknown" };
  }
}
