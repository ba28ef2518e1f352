/** A pipeline becomes a job, or a graph with a job for each mode. Each preset adds a job. */
import type { Expression, FunctionNode } from "../analysis/syntax/tree.ts";
import { Arguments, listed } from "./arguments.ts";
import { HandWork } from "./draft.ts";
import { asHeading, bracketed, indentAt, lineEnd, lostComments } from "./layout.ts";
import { defaultMode, operand, readMode, readPreset, type Preset, type Variant } from "./modes.ts";
import type { Project } from "./project.ts";
import type { PythonFile } from "./python-file.ts";

const parameters = ["name", "description", "mode_defs", "preset_defs", "tags", "hook_defs"];
const asGraph =
  "A job takes no inputs, outputs or config function. Make it a graph, and call that.";

/** The run tags that stand in for `context.mode_def.name` and `context.pipeline_name`. */
export const tagNames = { mode: "pipeline_mode", pipeline: "pipeline_name" };

export interface Pipeline {
  file: PythonFile;
  definition: FunctionNode;
  decorator: Expression;
  given?: Arguments;
  /** Undefined where it is computed. */
  name?: string;
  modes: Variant[];
  presets: Preset[];
  /** The decorators above, where they have to become an argument. */
  hooks: Expression[];
}

/** Each pipeline that can be migrated. The others are listed by `migratePipeline`. */
export type Pipelines = Map<Expression, Pipeline | HandWork>;

export function readPipelines(project: Project): Pipelines {
  const pipelines: Pipelines = new Map();
  for (const { file, node } of project.decorated("pipeline")) {
    try {
      pipelines.set(node, readPipeline(project, file, node));
    } catch (error) {
      if (!(error instanceof HandWork)) throw error;
      pipelines.set(node, error);
    }
  }
  return pipelines;
}

/** The variables that hold the pipeline's jobs afterwards. */
export function jobVariables({ definition, modes, presets }: Pipeline): string[] {
  const { id } = definition.name;
  const own = modes.length === 1 ? [id] : modes.map(({ name }) => `${id}_${name}`);
  return [...own, ...presets.map(({ name }) => `${id}_${name}`)];
}

export function becomesSeveral(pipeline: Pipeline | HandWork | undefined): pipeline is Pipeline {
  return pipeline !== undefined && "modes" in pipeline && jobVariables(pipeline).length > 1;
}

function readPipeline(project: Project, file: PythonFile, definition: FunctionNode): Pipeline {
  const position = definition.decorators.findIndex((each) => file.calleeName(each) === "pipeline");
  const decorator = definition.decorators[position] ?? definition;
  const given =
    decorator.kind === "call" ? new Arguments(file.draft, decorator, parameters) : undefined;
  given?.forbidSpreads();
  given?.forbid({
    input_defs: asGraph,
    output_defs: asGraph,
    config_fn: asGraph,
    config_schema: asGraph,
  });
  const itemsOf = (name: string): Expression[] => {
    const list = given?.get(name);
    return list ? listed(list) : [];
  };
  const modes = itemsOf("mode_defs").map((item) => readMode(project, file, item));
  if (modes.length === 0) modes.push(defaultMode(project, file));
  const presets = itemsOf("preset_defs").map((item) => readPreset(project, file, item));
  const named = given?.get("name")?.node ?? { kind: "str", value: definition.name.id };
  const name = named.kind === "str" ? named.value : undefined;
  const hooks = modes.length > 1 ? definition.decorators.slice(0, position) : [];
  const pipeline = { file, definition, decorator, given, name, modes, presets, hooks };
  if (becomesSeveral(pipeline)) checkSplit(project, pipeline);
  return pipeline;
}

function checkSplit(project: Project, pipeline: Pipeline): void {
  const { file, definition, decorator, name, modes, presets, hooks } = pipeline;
  const fail = (reason: string): never => {
    throw new HandWork(decorator, `This pipeline would become several jobs, ${reason}.`);
  };
  if (file.parentOf(definition)) fail("and it is not at the top level of its file");
  if (name === undefined) fail("and its name is computed");
  const variables = jobVariables(pipeline).filter((each) => each !== definition.name.id);
  const clash = variables.find((each, n) => file.isTaken(each) || variables.indexOf(each) < n);
  if (clash) fail(`and the name \`${clash}\` would be used twice`);
  const stray = presets.find(({ mode }) => !modes.some((each) => each.name === mode));
  if (stray) fail(`and the preset "${stray.name}" names no mode of it`);
  for (const hook of hooks) {
    const found = project.resolve(file, hook);
    const isHook =
      found?.node.kind === "function" &&
      found.file.isDecorated(found.node, "success_hook", "failure_hook");
    if (!isHook) fail("and it has a decorator that may not be a hook");
  }
}

export function migratePipeline(
  project: Project,
  pipelines: Pipelines,
  file: PythonFile,
  definition: FunctionNode,
): void {
  const { draft } = file;
  draft.attempt(definition, () => {
    const pipeline = pipelines.get(definition);
    if (!pipeline || pipeline instanceof HandWork) throw pipeline ?? new Error("Not a pipeline.");
    const { decorator, given, modes, hooks } = pipeline;
    const writer = new JobWriter(project, pipeline, [...pipelines.values()].some(becomesSeveral));
    const [only, another] = modes;
    const own = [...(given?.moved("name") ?? []), ...(given?.moved("description") ?? [])];
    const keywords = only && !another ? [...own, ...writer.modeKeywords(only)] : own;
    const jobs = [
      ...(another ? modes.map((mode) => writer.modeJob(mode)) : []),
      ...pipeline.presets.map((preset) => writer.presetJob(preset)),
    ];

    const indent = indentAt(draft.text, definition.start);
    const head = `@${file.spell(another ? "graph" : "job")}`;
    const text = keywords.length > 0 ? bracketed(`${head}(`, keywords, ")", indent) : head;
    const old = {
      start: draft.text.lastIndexOf("@", (hooks[0] ?? decorator).start),
      end: decorator.end,
    };
    const comments = lostComments(draft.original(old), [text, ...jobs].join("\n"));
    draft.replace(old, asHeading(comments, indent) + text);
    if (jobs.length > 0)
      draft.insert(lineEnd(draft.text, definition.end), `\n\n\n${jobs.join("\n")}`);
  });
}

class JobWriter {
  readonly #project: Project;
  readonly #pipeline: Pipeline;
  readonly #someAreRenamed: boolean;

  constructor(project: Project, pipeline: Pipeline, someAreRenamed: boolean) {
    this.#project = project;
    this.#pipeline = pipeline;
    this.#someAreRenamed = someAreRenamed;
  }

  modeKeywords(mode: Variant): string[] {
    const { given, hooks, file } = this.#pipeline;
    const own = given?.text("hook_defs");
    const all = [
      ...hooks.map((hook) => file.draft.original(hook)),
      ...(own ? [`*${operand(own)}`] : []),
    ];
    const hookSet = hooks.length > 0 ? `{${all.join(", ")}}` : own;
    return [
      ...mode.keywords(),
      ...this.#tags(mode.name),
      ...(hookSet ? [`hooks=${hookSet}`] : []),
      ...(given?.moved("solid_retry_policy", "op_retry_policy") ?? []),
    ];
  }

  modeJob(mode: Variant): string {
    return this.#job(mode, this.#pipeline.definition.name.id, this.modeKeywords(mode));
  }

  /** It takes what it shares from its mode's job. */
  presetJob(preset: Preset): string {
    const { definition, given, modes } = this.#pipeline;
    const { id } = definition.name;
    const base = modes.length === 1 ? id : `${id}_${preset.mode}`;
    const ofMode = modes.find(({ name }) => name === preset.mode)?.keywords() ?? [];
    const hasLoggers = ofMode.some((keyword) => /^(logger_defs|\*\*)/.test(keyword));
    const hasHooks = given?.get("hook_defs") !== undefined || definition.decorators.length > 1;
    return this.#job(preset, modes.length === 1 ? `${id}.graph` : id, [
      `resource_defs=${base}.resource_defs`,
      `executor_def=${base}.executor_def`,
      ...(hasLoggers ? [`logger_defs=${base}.loggers`] : []),
      ...(hasHooks ? [`hooks=${base}.hook_defs`] : []),
      ...(given?.moved("solid_retry_policy", "op_retry_policy") ?? []),
      ...preset.keywords(),
      ...this.#tags(preset.mode, preset.tags()),
    ]);
  }

  #job(variant: Variant, graph: string, keywords: string[]): string {
    const { definition, name = "" } = this.#pipeline;
    const head = `${definition.name.id}_${variant.name} = ${graph}.to_job(`;
    return bracketed(head, [`name="${name}_${variant.name}"`, ...keywords], ")", "");
  }

  #tags(mode: string, ofPreset?: string | null): string[] {
    const { given, name, decorator } = this.#pipeline;
    const dicts = [given?.text("tags"), ofPreset].flatMap((text) => text ?? []);
    const tagsName = this.#project.asksForPipelineName && this.#someAreRenamed;
    const nameText = name === undefined ? given?.text("name") : `"${name}"`;
    const entries = [
      ...(this.#project.asksForMode ? [`"${tagNames.mode}": "${mode}"`] : []),
      ...(tagsName ? [`"${tagNames.pipeline}": ${nameText ?? ""}`] : []),
    ];
    if (dicts.length + entries.length === 0) return [];
    if (ofPreset === null) {
      throw new HandWork(
        decorator,
        "A preset in a variable has tags, and its job needs others too.",
      );
    }
    if (entries.length === 0 && dicts.length === 1) return [`tags=${dicts.join("")}`];
    const spread = dicts.map(
      (text) => /^\{([^\n{}]+?),?\}$/.exec(text)?.[1] ?? `**${operand(text)}`,
    );
    return [bracketed("tags={", [...spread, ...entries], "}", "")];
  }
}
