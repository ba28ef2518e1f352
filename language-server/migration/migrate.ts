/**
 * Rewrites a project from solids and pipelines to ops and jobs. Texts go in and edits come out:
 * nothing is read, written or run here.
 */
import type { Span } from "../../common/model/span.ts";
import type { Parse } from "../analysis/syntax/parser.ts";
import { Source, spanOf } from "../analysis/syntax/source.ts";
import type { CallNode, Expression } from "../analysis/syntax/tree.ts";
import type { SyntaxNode } from "../analysis/syntax/walk.ts";
import { migrateAttribute } from "./contexts.ts";
import { Draft, type Edit } from "./draft.ts";
import { migrateExecution } from "./executions.ts";
import { migrateImports } from "./imports.ts";
import { events, migrateMetadata, migrateYieldedEntry } from "./metadata.ts";
import { migrateVariable } from "./modes.ts";
import { lineageAdvice, removedArguments, renamed } from "./names.ts";
import {
  becomesSeveral,
  migratePipeline,
  readPipelines,
  type Pipeline,
  type Pipelines,
} from "./pipelines.ts";
import { Project } from "./project.ts";
import { PythonFile } from "./python-file.ts";
import { collectJobs, migrateReferences, migrateTrigger, triggers } from "./references.ts";
import { migratePythonConfig, migrateYaml } from "./run-config.ts";
import { migrateSolid } from "./solids.ts";

export { applyEdits, type Edit } from "./draft.ts";

export interface Migration {
  /** Only the files that change. Each file's edits are in order, and do not overlap. */
  edits: Map<string, Edit[]>;
  /** What cannot be rewritten safely, and is left as it is. */
  handWork: { span: Span; reason: string }[];
}

const worthParsing = /dagster|solid|pipeline|mode_def|execution|storage/;

export function isMigratable(path: string): boolean {
  return /\.(py|ya?ml)$/.test(path);
}

/** `texts` maps paths to contents. It should hold the whole project, since files refer to others. */
export function migrate(parse: Parse, texts: ReadonlyMap<string, string>): Migration {
  const drafts = new Map<string, Draft>();
  const files: PythonFile[] = [];
  for (const [path, text] of texts) {
    if (!isMigratable(path) || !worthParsing.test(text)) continue;
    const file = path.endsWith(".py") ? new PythonFile(path, text, parse) : undefined;
    const draft = file?.draft ?? new Draft(text);
    drafts.set(path, draft);
    const flaw = file?.parsed.flaw;
    if (!file) migrateYaml(draft);
    else if (!flaw) files.push(file);
    else if (text.includes("dagster"))
      draft.list(flaw.at, `Nothing was changed here: ${flaw.reason}.`);
  }
  migratePython(new Project(files, [...texts.values()]));

  const edits = [...drafts].map(([path, draft]) => [path, draft.edits] as const);
  return {
    edits: new Map(edits.filter(([, some]) => some.length > 0)),
    handWork: [...drafts].flatMap(([path, draft]) => handWorkIn(path, draft)),
  };
}

function migratePython(project: Project): void {
  const pipelines = readPipelines(project);
  const someAreRenamed = [...pipelines.values()].some(becomesSeveral);
  const held = new Set(
    project.files.flatMap((file) => migrateReferences(project, pipelines, file)),
  );
  for (const file of project.files) {
    for (const node of file.nodes) {
      if (node.kind === "attribute") migrateAttribute(file, node, someAreRenamed);
      migratePythonConfig(file, node);
      migrateNode(project, pipelines, file, node);
    }
    const own = [...pipelines.values()]
      .filter((each): each is Pipeline => "modes" in each && each.file === file)
      .filter(({ definition }) => !file.parentOf(definition) && !file.draft.isSpared(definition))
      .reverse();
    const hasRepository = file.nodes.some((node) => file.dagsterName(node) === "repository");
    if (!hasRepository && own.some((each) => becomesSeveral(each) && !held.has(each)))
      collectJobs(file, own);
    migrateImports(file);
  }
}

function migrateNode(
  project: Project,
  pipelines: Pipelines,
  file: PythonFile,
  node: SyntaxNode,
): void {
  if (node.kind === "function") {
    for (const decorator of node.decorators) migrateIfSolid(project, file, decorator);
    if (pipelines.has(node)) migratePipeline(project, pipelines, file, node);
    const isMethod = file.parentOf(node)?.kind === "class";
    if (isMethod && /^get_(in|out)put_asset_(key|partitions)$/.test(node.name.id)) {
      file.draft.list(node.name, lineageAdvice);
    }
  } else if (node.kind === "assign" && node.value && !file.parentOf(node)) {
    migrateVariable(project, file, node.value);
  } else if (node.kind === "yield") {
    migrateYieldedEntry(file, node);
  } else if (node.kind === "call") {
    migrateCall(project, pipelines, file, node);
  } else {
    const successor = renamed.get(file.dagsterName(node) ?? "");
    if (successor) file.draft.replace(node, file.spell(successor));
  }
}

function migrateCall(
  project: Project,
  pipelines: Pipelines,
  file: PythonFile,
  call: CallNode,
): void {
  const name = file.calleeName(call) ?? "";
  const [event, trigger] = [events.get(name), triggers.get(name)];
  if (event) migrateMetadata(file, call, event);
  if (name === "execute_pipeline") migrateExecution(project, pipelines, file, call);
  if (trigger) migrateTrigger(pipelines, file, call, trigger);
  for (const { name: keyword } of call.args) {
    if (keyword && removedArguments.get(name)?.includes(keyword.id)) {
      file.draft.list(keyword, `\`${name}\` no longer takes \`${keyword.id}\`.`);
    }
  }
  const parent = file.parentOf(call);
  // A decorator waits for its function's body.
  if (parent?.kind !== "function") migrateIfSolid(project, file, call);
}

function migrateIfSolid(project: Project, file: PythonFile, use: Expression): void {
  const kind = file.calleeName(use);
  if (kind === "solid" || kind === "lambda_solid" || kind === "composite_solid") {
    migrateSolid(project, file, kind, use);
  }
}

function handWorkIn(path: string, { text, handWork }: Draft): Migration["handWork"] {
  const source = new Source(path, text);
  const unique = new Map(handWork.map((each) => [`${each.at.start} ${each.message}`, each]));
  return [...unique.values()]
    .sort((a, b) => a.at.start - b.at.start)
    .map(({ at: { start, end }, message }) => ({
      span: spanOf({ source, start, end }),
      reason: message,
    }));
}
