/** Completes the keys and values of run config, in YAML and in Python dicts. */
import { CompletionItemKind, MarkupKind, type CompletionItem } from "vscode-languageserver";
import { describeType } from "../../../common/model/config/describe.ts";
import { acceptedType, fieldsOf, typeAt } from "../../../common/model/config/schema.ts";
import type { ConfigType } from "../../../common/model/config/schema.ts";
import { writeConfigYaml } from "../../../common/model/config/yaml.ts";
import type { Json } from "../../../common/model/json.ts";
import type { Position } from "../../../common/model/span.ts";
import type { WorkspaceReport } from "../../rules/check-workspace.ts";
import { isPython, writePython } from "../../rules/config/fixes.ts";
import type { Cursor } from "./cursor.ts";
import { describeField } from "./describe-field.ts";
import { cursorIn } from "./locate.ts";

export function completeConfig(
  report: WorkspaceReport,
  file: string,
  position: Position,
): CompletionItem[] {
  const cursor = cursorIn(report, file, position);
  const line = report.sources.line(file, position.line);
  return cursor ? completeAt(cursor.site.type, cursor, { file, position, line }) : [];
}

export function completeAt(
  schema: ConfigType,
  cursor: Cursor,
  { file, position, line }: { file: string; position: Position; line: string },
): CompletionItem[] {
  const type = typeAt(schema, cursor.path);
  if (!type) return [];

  const quote = /^["']/.exec(cursor.typed)?.[0];
  const write = (value: Json): string => {
    if (quote && typeof value === "string") return quote + value + quote;
    return isPython({ file }) ? writePython(value) : writeConfigYaml(value).trim();
  };
  // The editor has usually closed the quote already, and the rest of the word is replaced with it.
  const after = line.slice(position.character);
  const [replaced = ""] = new RegExp(`^\\w*${quote ?? ""}`).exec(after) ?? [];
  const range = {
    start: { ...position, character: position.character - cursor.typed.length },
    end: { ...position, character: position.character + replaced.length },
  };
  const item = (label: string, newText: string): CompletionItem => ({
    label,
    filterText: (quote ?? "") + label,
    textEdit: { range, newText },
  });

  const values = choicesOf(type).map((value) => ({
    ...item(typeof value === "string" ? value : write(value), write(value)),
    kind: CompletionItemKind.EnumMember,
  }));
  if (cursor.expects === "value") return values;

  const hasColon = /^\s*:/.test(after.slice(replaced.length));
  const fields = fieldsOf(type).filter(({ name }) => !cursor.siblings.includes(name));
  const keys = fields.map((field, index): CompletionItem => {
    const opensBlock =
      !isPython({ file }) && /^(shape|selector|map)$/.test(acceptedType(field).kind);
    return {
      ...item(field.name, write(field.name) + (hasColon ? "" : opensBlock ? ":\n  " : ": ")),
      kind: CompletionItemKind.Field,
      detail: describeType(acceptedType(field)).replaceAll("`", ""),
      documentation: { kind: MarkupKind.Markdown, value: describeField(field) },
      sortText: `${field.required ? 0 : 1}${String(index).padStart(5, "0")}`,
    };
  });
  // After a list's dash, either may come.
  return [...keys, ...(isPython({ file }) ? [] : values)];
}

function choicesOf(type: ConfigType): Json[] {
  if (type.kind === "nullable") return choicesOf(type.of);
  if (type.kind === "scalar-or" && type.scalar === "string") return choicesOf(type.otherwise);
  if (type.kind === "enum") return type.values;
  return "scalar" in type && type.scalar === "bool" ? [true, false] : [];
}
