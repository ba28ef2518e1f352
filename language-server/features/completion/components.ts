/** Completes a `defs.yaml`: its keys and values, component types, and the names in templates. */
import { CompletionItemKind, type CompletionItem, type Position } from "vscode-languageserver";
import { baseName, parentPath } from "../../../common/project/paths.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import { documentSchema } from "../../analysis/components/known-schemas.ts";
import { templateVariables } from "../../analysis/components/loading.ts";
import { classNamed } from "../../analysis/components/names.ts";
import { attributesOf, libraryTypes } from "../../analysis/components/schemas.ts";
import { componentFiles } from "../../analysis/dagster/defs-folder.ts";
import { str, unknownFrom, type Value } from "../../analysis/evaluator/values.ts";
import { dictFrom } from "../../analysis/python/models.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { completeAt } from "../config/completion.ts";
import { yamlCursor } from "../config/cursor.ts";

/** It reads the text, which is half-typed and may not parse. */
export function completeComponent(
  workspace: Workspace,
  file: string,
  position: Position,
): CompletionItem[] {
  const source = componentFiles.includes(baseName(file)) ? workspace.source(file) : undefined;
  const analysis = source && workspace.analysisOf(file);
  if (!source || !analysis) return [];
  const { lines, line } = documentAround(source.text.split(/\r\n?|\n/), position.line);
  const text = lines[line] ?? "";
  const before = text.slice(0, position.character);
  const replacing =
    (typed: string, pattern: RegExp) =>
    (label: string, kind: CompletionItemKind): CompletionItem => {
      const rest = pattern.exec(text.slice(position.character))?.[0] ?? "";
      const [start, end] = [position.character - typed.length, position.character + rest.length];
      const range = {
        start: { ...position, character: start },
        end: { ...position, character: end },
      };
      return { label, kind, textEdit: { range, newText: label } };
    };

  const typedType = /^type:\s+["']?([\w.]*)$/.exec(before)?.[1];
  if (typedType !== undefined) {
    const item = replacing(typedType, /^[\w.]*/);
    const types = [...ownTypes(workspace, analysis), ...libraryTypes(analysis)];
    return types.map((name) => item(name, CompletionItemKind.Class));
  }

  const at = { source, start: 0, end: 0 };
  const search = {
    folder: parentPath(file),
    projectRoot: analysis.location.root,
    at,
    report: () => undefined,
  };
  const topValue = (key: string): string | undefined =>
    lines.map((each) => new RegExp(`^${key}:\\s+["']?([\\w.]+)`).exec(each)?.[1]).find(Boolean);
  const name = topValue("type");
  const type =
    (name && analysis.evaluate(at, (run) => classNamed(run, str(name, at), search))) ||
    unknownFrom(undefined, at);

  const template = /\{\{(?:(?!\}\}).)*?(?:\b(\w+)\.)?(\w*)$/.exec(before);
  if (template) {
    const [, owner, typed = ""] = template;
    const item = replacing(typed, /^\w*/);
    if (owner !== undefined)
      return membersOf(analysis, owner).map((each) => item(each, CompletionItemKind.Property));
    const module = topValue("template_vars_module");
    const variables = analysis.evaluate(at, (run) => {
      const document = dictFrom(run, module ? [["template_vars_module", str(module, at)]] : [], at);
      return templateVariables(run, type, document, search).variables;
    });
    const path = yamlCursor(lines, line, /^[\s-]*(\w+: )?/.exec(text)?.[0].length ?? 0)?.path ?? [];
    const names = ["env", ...(variables?.keys() ?? []), ...subjectsAt(type, path)];
    return names
      .filter((each) => !deprecated.has(each))
      .map((each) => item(each, CompletionItemKind.Variable));
  }
  const cursor = yamlCursor(lines, line, position.character);
  const schema = documentSchema(attributesOf(analysis, type)?.type);
  return cursor ? completeAt(schema, cursor, { file, position, line: text }) : [];
}

function documentAround(all: string[], line: number): { lines: string[]; line: number } {
  const isBreak = (text: string): boolean => text.startsWith("---");
  const start = all.slice(0, line).findLastIndex(isBreak) + 1;
  const length = all.slice(line).findIndex(isBreak);
  return { lines: all.slice(start, length < 0 ? undefined : line + length), line: line - start };
}

function ownTypes(workspace: Workspace, analysis: Analysis): string[] {
  const files = workspace
    .files()
    .filter((file) => file.endsWith(".py") && /^class \w+\(/m.test(workspace.text(file) ?? ""))
    .filter(
      (file) =>
        workspace.text(file)?.includes("Component") && workspace.analysisOf(file) === analysis,
    );
  return files.flatMap((file) => {
    const scope = analysis.module(file)?.scope;
    return [...(scope?.variables ?? [])].flatMap(([name, value]) => {
      const isOwn = value.kind === "class" && value.at.source.file === file;
      const isComponent = isOwn && value.externalBases.some((base) => base.endsWith("Component"));
      return isComponent ? `${scope?.module.value.name}.${name}` : [];
    });
  });
}

const deprecated = new Set([
  "project_root",
  "automation_condition",
  "load_component_at_path",
  "build_defs_at_path",
]);

const subjects: Record<string, string[] | undefined> = {
  dagster_dbt: ["node"],
  dagster_dlt: ["resource", "pipeline"],
  dagster_sling: ["stream_definition"],
};

/** The variables that only some parts of a document have. */
function subjectsAt(type: Value, path: string[]): string[] {
  if (path[0] === "post_processing") return ["asset"];
  if (!path.includes("translation")) return [];
  const names =
    type.kind === "class" ? type.externalBases : type.kind === "external" ? [type.name] : [];
  return ["spec", ...names.flatMap((name) => subjects[name.replace(/\..*/, "")] ?? [])];
}

const specMembers = "key deps description group_name kinds metadata owners partitions_def tags";

const members: Record<string, string | undefined> = {
  context: "project_root load_component build_defs",
  datetime: "datetime timedelta",
  dg: `AutomationCondition FreshnessPolicy DailyPartitionsDefinition HourlyPartitionsDefinition
    MonthlyPartitionsDefinition StaticPartitionsDefinition TimeWindowPartitionsDefinition WeeklyPartitionsDefinition`,
  node: "name alias config database description fqn meta original_file_path package_name path resource_type schema source_name tags",
  resource: "name source_name table_name",
  pipeline: "dataset_name destination pipeline_name",
  stream_definition: "name config",
  spec: specMembers,
  asset: specMembers,
};

function membersOf({ environment }: Analysis, owner: string): string[] {
  if (owner === "env") return [...environment.keys()];
  return (Object.hasOwn(members, owner) && members[owner]?.split(/\s+/)) || [];
}
