/** What points at a pipeline has to point at its jobs: repositories, schedules and sensors. */
import type { CallNode, Expression } from "../analysis/syntax/tree.ts";
import type { SyntaxNode } from "../analysis/syntax/walk.ts";
import { Arguments } from "./arguments.ts";
import { HandWork } from "./draft.ts";
import { bracketed, indentAt } from "./layout.ts";
import { isVariant } from "./modes.ts";
import { becomesSeveral, jobVariables, type Pipeline, type Pipelines } from "./pipelines.ts";
import type { Project } from "./project.ts";
import type { PythonFile } from "./python-file.ts";

/** The leading parameters of each callable that takes a `pipeline_name`. */
export const triggers = new Map([
  ["schedule", ["cron_schedule", "pipeline_name", "name", "tags"]],
  ["ScheduleDefinition", ["name", "cron_schedule", "pipeline_name", "run_config", "run_config_fn"]],
  ["sensor", ["pipeline_name", "name", "solid_selection", "mode"]],
  ["asset_sensor", ["asset_key", "pipeline_name", "name", "solid_selection", "mode"]],
  ["SensorDefinition", ["name", "evaluation_fn", "pipeline_name", "solid_selection", "mode"]],
  ["AssetSensorDefinition", ["name", "asset_key", "pipeline_name", "asset_materialization_fn"]],
]);

export function migrateTrigger(
  pipelines: Pipelines,
  file: PythonFile,
  call: CallNode,
  parameters: string[],
): void {
  const { draft } = file;
  draft.attempt(call, () => {
    const given = new Arguments(draft, call, parameters);
    const target = given.get("pipeline_name");
    if (!target) return;
    given.forbidSpreads();
    given.forbid({
      solid_selection: "Make a job with this `op_selection`, and name that job here.",
    });
    const name = target.node.kind === "str" ? target.node.value : undefined;
    const pipeline = [...pipelines.values()].find((p) => "modes" in p && p.name === name);
    const isKnown = name !== undefined && pipeline && "modes" in pipeline;
    if (!isKnown)
      given.forbid({ mode: "The job for this mode is not known. Name it in `job_name`." });
    else if (pipeline.modes.length > 1) {
      draft.replace(target.value, `"${name}_${given.literal("mode") ?? "default"}"`);
    }
    given.rename({ pipeline_name: "job_name", mode: null, solid_selection: null }, parameters[0]);
  });
}

/** Returns the pipelines that some repository holds. */
export function migrateReferences(
  project: Project,
  pipelines: Pipelines,
  file: PythonFile,
): Pipeline[] {
  return file.nodes.flatMap((node) => {
    const isInRepository = (): boolean =>
      file.functionsAround(node).some((outer) => file.isDecorated(outer, "repository"));
    if (node.kind === "dict" && isInRepository()) {
      const section = node.entries.find(
        ({ key }) => key?.kind === "str" && key.value === "pipelines",
      );
      if (section?.key) file.draft.replace(section.key, '"jobs"');
    }
    const target = project.resolve(file, node);
    const parent = file.parentOf(node);
    const isListed = parent?.kind === "list";
    const isDefinition = parent?.kind === "assign" && parent.value !== node;
    if (
      target?.node.kind === "call" &&
      isVariant(target.file, target.node) &&
      !isListed &&
      !isDefinition
    ) {
      file.draft.list(node, "This mode or preset becomes a dict of arguments for a job.");
    }
    const pipeline = target && pipelines.get(target.node);
    if (!becomesSeveral(pipeline)) return [];

    const jobs = jobVariables(pipeline);
    if (isInRepository() && isListed) {
      file.draft.attempt(node, () => listJobs(file, node, pipeline));
      return pipeline;
    }
    if (pipeline.modes.length > 1 || isInRepository()) {
      file.draft.list(
        node,
        `This pipeline becomes the jobs ${jobs.join(", ")}. Choose among them.`,
      );
    }
    return [];
  });
}

/** Current Dagster does not look for jobs in a file that has several. */
export function collectJobs(file: PythonFile, pipelines: Pipeline[]): void {
  const { draft } = file;
  const jobs = pipelines.flatMap(jobVariables);
  const [first] = pipelines;
  if (!first) return;
  draft.attempt({ start: 0, end: 0 }, () => {
    if (file.isTaken("defs"))
      throw new HandWork(first.decorator, "List this file's jobs in a `Definitions`.");
    const list = bracketed("jobs=[", jobs, "]", "");
    const text = bracketed(`defs = ${file.spell("Definitions")}(`, [list], ")", "");
    draft.insert(draft.text.trimEnd().length, `\n\n\n${text}`);
  });
}

function listJobs(file: PythonFile, use: SyntaxNode, pipeline: Pipeline): void {
  const { draft } = file;
  const { id } = pipeline.definition.name;
  const jobs = jobVariables(pipeline);
  const owner = use.kind === "attribute" ? `${draft.original(use.object)}.` : "";
  if (!owner && pipeline.file !== file) importJobs(file, use, id, jobs);
  const indent = indentAt(draft.text, use.start);
  const isOnOwnLine = draft.text.slice(0, use.start).endsWith(`\n${indent}`);
  draft.replace(use, jobs.map((job) => owner + job).join(isOnOwnLine ? `,\n${indent}` : ", "));
}

function importJobs(file: PythonFile, use: SyntaxNode, id: string, jobs: string[]): void {
  const { draft } = file;
  const fromHome = file.imports.flatMap(({ names }) => (names === "*" ? [] : names));
  const imported: Expression | undefined = fromHome.find(
    ({ name, alias }) => name.id === id && !alias,
  )?.name;
  const added = jobs.filter((job) => job !== id);
  if (!imported || added.some((job) => file.isTaken(job))) {
    throw new HandWork(use, `Import the jobs ${added.join(", ")}, and list them here.`);
  }
  const indent = indentAt(draft.text, imported.start);
  const isOnOwnLine = draft.text.slice(0, imported.start).endsWith(`\n${indent}`);
  const uses = file.nodes.filter(
    (node) => node.kind === "name" && node.id === id && file.isGlobal(node),
  );
  draft.replace(
    imported,
    (uses.length > 1 ? [id, ...added] : jobs).join(isOnOwnLine ? `,\n${indent}` : ", "),
  );
}
