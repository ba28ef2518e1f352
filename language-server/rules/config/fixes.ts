/** Edits to config, in the syntax in which it was written: Python, block YAML or flow YAML. */
import { scaffoldFields } from "../../../common/model/config/scaffold.ts";
import type { ConfigFinding } from "../../../common/model/config/validate.ts";
import { keyName, toJson, type ConfigValue } from "../../../common/model/config/value.ts";
import { writeConfigYaml } from "../../../common/model/config/yaml.ts";
import type { Json, JsonObject } from "../../../common/model/json.ts";
import type { Position, Span } from "../../../common/model/span.ts";
import type { Edit, Fix } from "../core/finding.ts";
import { insertion, type Sources } from "../core/sources.ts";

const indentStep = 2;

export function replaceToken(
  sources: Sources,
  token: ConfigValue,
  replacement: ConfigValue | undefined,
): Fix | undefined {
  const { span } = token;
  const json = replacement && toJson(replacement);
  if (!span || json === undefined) return undefined;
  const written = sources.text(span);
  if (typeof json === "string" && token.kind === "string") {
    return sources.rename(span, keyName(token), json);
  }
  if (token.unquoted === undefined && !/^["']/.test(written)) return undefined;

  const isQuoting = typeof json === "string";
  const text = isQuoting || isPython(span) ? writePython(json) : writeConfigYaml(json).trim();
  return { title: isQuoting ? `Quote ${json}` : `Change to ${text}`, edits: [{ span, text }] };
}

export function insertMissing(
  sources: Sources,
  { fields, value, key, path }: ConfigFinding & { kind: "missing-fields" },
  yamlFile: string | undefined,
): Edit | undefined {
  const added = scaffoldFields(fields);
  const { span } = value;
  if (!span)
    return yamlFile !== undefined && path.length === 0
      ? fillBlankFile(sources, yamlFile, added)
      : undefined;
  const written = sources.text(span);
  if (isPython(span) || written.startsWith("{")) return insertInBrackets(sources, span, added);
  if (written.startsWith("*")) return undefined;

  if (value.kind === "mapping") return appendBlock(sources, span, span.start.character, added);
  if (written !== "" || !key?.span) return undefined;
  return appendBlock(sources, key.span, key.span.start.character + indentStep, added);
}

function fillBlankFile(sources: Sources, file: string, added: JsonObject): Edit {
  const line = sources.lines(file).length - 1;
  const end = { line, character: sources.line(file, line).length };
  return appendBlock(sources, { file, start: end, end }, 0, added);
}

function appendBlock(sources: Sources, after: Span, indent: number, added: JsonObject): Edit {
  const block = writeConfigYaml(added).replace(/^(?=.)/gm, " ".repeat(indent));
  const { file, end } = after;
  if (end.character === 0) return insertion(file, end, block);
  const lineEnd = { line: end.line, character: sources.line(file, end.line).length };
  return insertion(file, lineEnd, `\n${block.trimEnd()}`);
}

/** Adds entries to a dict, or keywords to a call. */
export function insertInBrackets(
  sources: Sources,
  span: Span,
  added: JsonObject,
): Edit | undefined {
  const written = sources.text(span);
  const closer = written.at(-1);
  if (closer !== "}" && closer !== ")") return undefined;
  if (closer === ")" && Object.keys(added).some((name) => !/^\w+$/.test(name))) return undefined;
  const items = Object.entries(added).map(([name, value]) => {
    const text = isPython(span) ? writePython(value) : JSON.stringify(value);
    return closer === ")" ? `${name}=${text}` : `${JSON.stringify(name)}: ${text}`;
  });

  const before = written.slice(0, -1).trimEnd();
  const lines = before.split("\n");
  const lastLine = lines.at(-1) ?? "";
  const at: Position = {
    line: span.start.line + lines.length - 1,
    character: lastLine.length + (lines.length === 1 ? span.start.character : 0),
  };
  if (lines.length > 1 && /^[^#]*,\s*(#.*)?$/.test(lastLine)) {
    const indent = /^\s*/.exec(lastLine)?.[0] ?? "";
    return insertion(span.file, at, items.map((item) => `\n${indent}${item},`).join(""));
  }
  // Past a comment, the new entries would be commented out.
  if (lastLine.includes("#") && at.line < span.end.line) return undefined;
  const separator = /[{(]$/.test(before) ? "" : before.endsWith(",") ? " " : ", ";
  return insertion(span.file, at, separator + items.join(", "));
}

export function isPython({ file }: { file: string }): boolean {
  return file.endsWith(".py");
}

export function writePython(value: Json): string {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(writePython).join(", ")}]`;
  const entries = Object.entries(value).map(
    ([key, item]) => `${writePython(key)}: ${writePython(item)}`,
  );
  return `{${entries.join(", ")}}`;
}
