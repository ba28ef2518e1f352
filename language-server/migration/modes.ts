/** Modes and presets become the arguments of jobs. One that is kept in a variable becomes a dict. */
import type { CallNode, Expression } from "../analysis/syntax/tree.ts";
import { Arguments, itemExtents, listed, type Argument } from "./arguments.ts";
import { HandWork } from "./draft.ts";
import { bracketed, exploded, lostComments } from "./layout.ts";
import type { Project } from "./project.ts";
import type { PythonFile } from "./python-file.ts";

export interface Variant {
  name: string;
  /** The job's keyword arguments, apart from tags. Asking for them notes the imports that they need. */
  keywords(): string[];
}

export interface Preset extends Variant {
  mode: string;
  /** Undefined where there are none, and null where they are hidden in a variable. */
  tags(): string | null | undefined;
}

const modeParameters = [
  "name",
  "resource_defs",
  "logger_defs",
  "executor_defs",
  "description",
  "intermediate_storage_defs",
];

/** Each way to make a preset: the parameter for its config, and the function that now reads that. */
const presetSources = new Map([
  ["from_files", ["config_files", "config_from_files"]],
  ["from_yaml_strings", ["yaml_strings", "config_from_yaml_strings"]],
  ["from_pkg_resources", ["pkg_resource_defs", "config_from_pkg_resources"]],
]);

export function defaultMode(project: Project, file: PythonFile): Variant {
  return { name: "default", keywords: () => storageKeywords(project, file, undefined) };
}

export function readMode(project: Project, file: PythonFile, item: Expression): Variant {
  const variable = project.resolve(file, item);
  const { file: home, node } = variable ?? { file, node: item };
  if (!home.isCallOf(node, "ModeDefinition")) throw new HandWork(item, "This mode is computed.");
  return inHome(item, home === file, () => {
    const given = new Arguments(home.draft, node, modeParameters);
    given.forbidSpreads();
    given.forbid({ intermediate_storage_defs: "Intermediate storage is gone. Use an IO manager." });
    checkExecutor(project, given);
    const keywords = (): string[] =>
      variable
        ? [`**${file.draft.original(item)}`]
        : [...storageKeywords(project, file, given), ...given.moved("logger_defs")];
    return { name: given.literal("name") ?? "default", keywords };
  });
}

export function readPreset(project: Project, file: PythonFile, item: Expression): Preset {
  const variable = project.resolve(file, item);
  const { file: home, node } = variable ?? { file, node: item };
  if (!isPreset(home, node)) throw new HandWork(item, "This preset is computed.");
  return inHome(item, home === file, () => {
    const maker = node.callee.kind === "attribute" ? node.callee.name.id : "";
    const [source = "run_config", reader] = presetSources.get(maker) ?? [];
    const given = new Arguments(home.draft, node, [
      "name",
      source,
      "solid_selection",
      "mode",
      "tags",
    ]);
    given.forbidSpreads();
    const keywords = (): string[] => {
      if (variable) return [`**${file.draft.original(item)}`];
      const text = given.text(source);
      let config = text && (reader ? `${file.spell(reader)}(${text})` : text);
      // With an op selection, Dagster drops a job's plain config, but keeps a mapping.
      if (config && given.get("solid_selection")) {
        const mapping = [`lambda _: ${config}`, "config_schema={}"];
        config = exploded(`${file.spell("ConfigMapping")}(`, mapping, ")", "");
      }
      return [
        ...(config ? [`config=${config}`] : []),
        ...given.moved("solid_selection", "op_selection"),
      ];
    };
    return {
      name: given.literal("name") ?? "",
      mode: given.literal("mode") ?? "default",
      keywords,
      tags: () => (variable && given.get("tags") ? null : given.text("tags")),
    };
  });
}

/** `local = ModeDefinition(...)` becomes `local = dict(...)`, for jobs to take as `**local`. */
export function migrateVariable(project: Project, file: PythonFile, value: Expression): void {
  const { draft } = file;
  if (!isPreset(file, value) && !file.isCallOf(value, "ModeDefinition")) return;
  draft.attempt(value, () => {
    const preset = isPreset(file, value) ? readPreset(project, file, value) : undefined;
    const tags = preset?.tags();
    const keywords = (preset ?? readMode(project, file, value)).keywords();
    const all = [...keywords, ...(tags ? [`tags=${tags}`] : [])];
    const text = exploded("dict(", all, ")", "");
    const comments = lostComments(draft.original(value), text).map((line) => `\n    ${line}`);
    draft.replace(
      value,
      text.replace("(", () => `(${comments.join("")}`),
    );
  });
}

export function isVariant(file: PythonFile, node: Expression): boolean {
  return file.calleeName(node) === "ModeDefinition" || isPreset(file, node);
}

function isPreset(file: PythonFile, node: Expression): node is CallNode {
  if (node.kind !== "call") return false;
  const { callee } = node;
  const isMaker = callee.kind === "attribute" && presetSources.has(callee.name.id);
  return file.dagsterName(isMaker ? callee.object : callee) === "PresetDefinition";
}

/** A fault in another file is reported where this one uses it. */
function inHome<Result>(use: Expression, isHere: boolean, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof HandWork && !isHere ? new HandWork(use, error.message) : error;
  }
}

function checkExecutor(project: Project, mode: Arguments): void {
  const executors = mode.get("executor_defs");
  if (executors && (listed(executors).length !== 1 || project.usesMultiprocess)) {
    throw new HandWork(
      executors.whole,
      "A job has one executor. Choose it, and move its config up.",
    );
  }
}

/** A pipeline ran in one process and kept outputs in memory. A job does neither unless it is told. */
function storageKeywords(
  project: Project,
  file: PythonFile,
  mode: Arguments | undefined,
): string[] {
  const { draft } = file;
  const resources = mode?.get("resource_defs");
  const entries = resources?.node.kind === "dict" ? resources.node.entries : undefined;
  const manager = entries?.find(({ key }) => key?.kind === "str" && key.value === "io_manager");
  const isStored = manager !== undefined && file.dagsterName(manager.value) !== "mem_io_manager";

  const text = manager ? mode?.text("resource_defs") : withMemory(file, resources);

  const executors = mode?.get("executor_defs");
  const [own] = executors ? listed(executors) : [];
  if (!own && isStored && project.usesMultiprocess) return [`resource_defs=${text ?? ""}`];
  const executor = own ? draft.current(own) : file.spell("in_process_executor");
  return [`resource_defs=${text ?? ""}`, `executor_def=${executor}`];
}

function withMemory(file: PythonFile, resources: Argument | undefined): string {
  const { draft } = file;
  const memory = `"io_manager": ${file.spell("mem_io_manager")}`;
  if (!resources) return `{${memory}}`;
  const { node } = resources;
  const text = draft.current(node.kind === "dict" ? node : resources.value);
  const lineBreak = /^\{(\s*\n[ \t]*)[^\s}]/.exec(text)?.[1];
  if (lineBreak) return `{${lineBreak}${memory},${text.slice(1)}`;

  const cores =
    node.kind === "dict"
      ? node.entries.map(({ key, value }) => ({ start: (key ?? value).start, end: value.end }))
      : undefined;
  const entries = cores && itemExtents(draft, node, cores).map((entry) => draft.current(entry));
  // The dict follows its keyword on a line of its own.
  const head = "resource_defs={";
  return bracketed(head, [memory, ...(entries ?? [`**${operand(text)}`])], "}", "    ").slice(
    head.length - 1,
  );
}

/** In brackets, unless it binds tightly enough to follow `**`. */
export function operand(expression: string): string {
  return /^[\w.]+$|^[\w.]*[({].*[)}]$/s.test(expression) && !/\s(if|or|and)\s/.test(expression)
    ? expression
    : `(${expression})`;
}
