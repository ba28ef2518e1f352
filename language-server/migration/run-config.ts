/** `solids:` becomes `ops:` in run config, whether it is YAML or a Python dict. */
import { isMap, isScalar, isSeq, parseDocument } from "yaml";
import type { Expression } from "../analysis/syntax/tree.ts";
import type { SyntaxNode } from "../analysis/syntax/walk.ts";
import type { Draft, Range } from "./draft.ts";
import type { PythonFile } from "./python-file.ts";

interface Entry {
  key: string;
  at: Range;
  /** Undefined where the value is not a mapping that is written out. */
  entries?: Entry[];
  /** Where a value would go, for a key that has none, or an empty mapping. */
  blank?: Range;
}

const sections = ["solids", "resources", "execution", "loggers", "storage", "intermediate_storage"];
const solidSections = ["config", "inputs", "outputs", "solids"];

export function migrateYaml(draft: Draft): void {
  const { contents, errors } = parseDocument(draft.text, { uniqueKeys: false });
  const entries = yamlEntries(contents) ?? [];
  if (errors.length === 0) {
    // Other keys can only be there to hold anchors, in a file that Dagster is not given whole.
    if (isRunConfig(entries) || entries.some(isSolidsSection)) migrateSections(draft, entries);
    return;
  }
  const { index } = /^\uFEFF?solids\s*:/m.exec(draft.text) ?? {};
  if (index !== undefined) draft.list({ start: index, end: index }, "This file is not valid YAML.");
}

export function migratePythonConfig(file: PythonFile, node: SyntaxNode): void {
  const { draft } = file;
  const entries = pythonEntries(node);
  if (entries && !isUserData(file, node)) {
    const isSolid = entries.every(({ key }) => solidSections.includes(key));
    if (isRunConfig(entries) || isSolid) migrateSections(draft, entries);
  } else if (
    node.kind === "subscript" &&
    node.index.kind === "str" &&
    node.index.value === "solids"
  ) {
    const isConfig =
      /conf|cfg|env/i.test(draft.original(node.object)) &&
      !/solid_config/.test(draft.original(node.object));
    if (isConfig) rename(draft, { key: "solids", at: node.index }, "ops");
  } else if (
    node.kind === "str" &&
    /^\s*solids:\s*\n/m.test(node.value) &&
    !isDocstring(file, node)
  ) {
    draft.replace(
      node,
      draft.original(node).replace(/(?<=^[ \t]*|["']|\\n *)solids(?=:)/gm, "ops"),
    );
  }
}

function isRunConfig(entries: Entry[]): boolean {
  return entries.length > 0 && entries.every(({ key }) => sections.includes(key));
}

function isSolidsSection({ key, entries }: Entry): boolean {
  const isSolid = (solid: Entry): boolean =>
    solid.entries?.some((e) => solidSections.includes(e.key)) ?? false;
  return key === "solids" && entries !== undefined && entries.some(isSolid);
}

function migrateSections(draft: Draft, entries: Entry[]): void {
  for (const entry of entries) {
    if (entry.key === "solids") migrateSolids(draft, entry);
    if (entry.key === "execution") migrateExecution(draft, entry);
    if (
      entry.key.endsWith("storage") &&
      entry.entries?.some(({ key }) => /^(filesystem|in_memory|s3|gcs|adls2)$/.test(key))
    ) {
      draft.list(
        entry.at,
        "Intermediate storage is gone. Give the job an IO manager, and remove this.",
      );
    }
  }
}

function migrateSolids(draft: Draft, section: Entry): void {
  rename(draft, section, "ops");
  for (const solid of section.entries ?? []) {
    for (const inner of solid.entries ?? [])
      if (inner.key === "solids") migrateSolids(draft, inner);
  }
}

/** `multiprocess: {config: X}` becomes `config: {multiprocess: X}`. */
function migrateExecution(draft: Draft, { entries = [] }: Entry): void {
  const [executor] = entries;
  if (!executor || executor.key === "config") return;
  const [settings] = executor.entries ?? [];
  if (executor.key === "multiprocess" && settings?.key === "config") {
    rename(draft, executor, "config");
    rename(draft, settings, "multiprocess");
  } else if (executor.key === "multiprocess" && executor.blank) {
    const inner = `{${draft.original(executor.at)}: {}}`;
    const space = /\s/.test(draft.text[executor.blank.start - 1] ?? "") ? "" : " ";
    const after = draft.text[executor.blank.end] === "#" ? " " : "";
    draft.replace(executor.blank, space + inner + after);
    rename(draft, executor, "config");
  } else {
    draft.list(
      executor.at,
      "A job has one executor. Give it this one, and keep only its `config`.",
    );
  }
}

function rename(draft: Draft, { key, at }: Entry, name: string): void {
  draft.replace(at, draft.original(at).replace(key, name));
}

function yamlEntries(node: unknown): Entry[] | undefined {
  if (!isMap(node)) return undefined;
  return node.items.flatMap(({ key, value }) => {
    if (!isScalar(key) || !key.range || (key.value === "solids" && isSeq(value))) return [];
    const isBlank =
      (isScalar(value) && value.value === null) || (isMap(value) && value.items.length === 0);
    const blank =
      isBlank && value.range ? { start: value.range[0], end: value.range[1] } : undefined;
    const at = { start: key.range[0], end: key.range[1] };
    return { key: String(key.value), at, entries: yamlEntries(value), blank };
  });
}

function pythonEntries(node: SyntaxNode): Entry[] | undefined {
  const entry = (key: string, at: Range, value: Expression): Entry[] => {
    // A list, a string or a number is nobody's section of run config.
    if (key === "solids" && ["list", "str", "int", "float", "bool"].includes(value.kind)) return [];
    const entries = pythonEntries(value);
    const blank = value.kind === "none" || entries?.length === 0 ? value : undefined;
    return [{ key, at, entries, blank }];
  };
  if (node.kind === "dict") {
    return node.entries.flatMap(({ key, value }) => {
      if (!key) return [];
      return entry(key.kind === "str" ? key.value : "", key, value);
    });
  }
  if (node.kind !== "call" || node.callee.kind !== "name" || node.callee.id !== "dict")
    return undefined;
  return node.args.flatMap(({ name, value }) => (name ? entry(name.id, name, value) : []));
}

/** Whether the mapping lies in a config value or a config schema, where keys are the user's own. */
function isUserData(file: PythonFile, node: SyntaxNode): boolean {
  const parent = file.parentOf(node);
  if (parent?.kind === "call") {
    const keyword = parent.args.find(({ value }) => value === node)?.name?.id;
    return keyword === "config_schema" || keyword === "metadata" || keyword === "tags";
  }
  if (parent?.kind !== "dict") return false;
  const key = parent.entries.find(({ value }) => value === node)?.key;
  const isValue = key?.kind === "str" && (key.value === "config" || key.value === "inputs");
  return isValue || isUserData(file, parent);
}

function isDocstring(file: PythonFile, node: SyntaxNode): boolean {
  return file.parentOf(node)?.kind === "expression";
}
