/** Renames what code reads from its context. */
import type { Expression, ExpressionOf } from "../analysis/syntax/tree.ts";
import type { SyntaxNode } from "../analysis/syntax/walk.ts";
import { removedAttributes, renamedAttributes } from "./names.ts";
import { tagNames } from "./pipelines.ts";
import type { PythonFile } from "./python-file.ts";

const contextName = /^_?(\w+_)?(context|ctx)_?$/;
/** Attributes that lead from a context to another object of Dagster's. */
const links = new Set(["upstream_output", "step_context", "pipeline_run", "pipeline_def"]);
const takeContexts = ["solid", "resource", "io_manager", "logger", "success_hook", "failure_hook"];
// Nothing but a context has attributes such as these.
const unmistakable = /^solid_(config|def|handle|exception|output_values)$|^mode_def$/;

/** `someAreRenamed` says that not every job has its pipeline's name. */
export function migrateAttribute(
  file: PythonFile,
  node: ExpressionOf<"attribute">,
  someAreRenamed: boolean,
): void {
  const { draft } = file;
  const { id } = node.name;
  const successor = renamedAttributes.get(id);
  if (!successor && !removedAttributes.has(id)) return;
  if (!isContext(file, node.object)) {
    const isOwn = node.object.kind === "name" && node.object.id === "self";
    if (unmistakable.test(id) && file.usesDagster && !isOwn) {
      draft.list(node, `If this is a Dagster context, it no longer has \`${id}\`.`);
    }
    return;
  }

  const parent = file.parentOf(node);
  const hasTags = node.object.kind === "name" && !isOutsideSolids(file, node);
  const readTag = (whole: SyntaxNode, tag: string): void =>
    draft.replace(
      { start: node.name.start, end: whole.end },
      `get_tag(${quoted(file, node, tag)})`,
    );
  if (id === "mode_def" && parent?.kind === "attribute" && parent.name.id === "name" && hasTags) {
    readTag(parent, tagNames.mode);
  } else if (id === "pipeline_name" && someAreRenamed) {
    if (hasTags) readTag(node, tagNames.pipeline);
    else draft.list(node, "Use `job_name`, which now ends in the name of a mode or a preset.");
  } else if (successor) {
    draft.replace(node.name, successor);
  } else {
    draft.list(node, `Current Dagster has no \`${id}\` here.`);
  }
}

function isContext(file: PythonFile, node: Expression): boolean {
  if (node.kind === "attribute") {
    return (
      contextName.test(node.name.id) || (links.has(node.name.id) && isContext(file, node.object))
    );
  }
  if (node.kind !== "name") return false;
  return (
    contextName.test(node.id) ||
    file.functionsAround(node).some((outer) => {
      const isFirst = outer.parameters[0]?.name.id === node.id;
      // A solid's first parameter is an input, unless it is named as a context.
      const takes = node.id === "_" ? takeContexts : takeContexts.slice(1);
      return isFirst && file.isDecorated(outer, ...takes);
    })
  );
}

/** In a hook, a resource or a method, whose contexts cannot read a run's tags. */
function isOutsideSolids(file: PythonFile, node: SyntaxNode): boolean {
  const around = file.functionsAround(node);
  return !around.some((outer) => file.isDecorated(outer, "solid"));
}

/** Before Python 3.12, an f-string cannot hold its own kind of quote. */
function quoted(file: PythonFile, node: SyntaxNode, text: string): string {
  for (let outer = file.parentOf(node); outer; outer = file.parentOf(outer)) {
    if (outer.kind !== "fstring") continue;
    const before = file.draft.text.slice(outer.start, node.start);
    const opening = [...before.matchAll(/\b[rR]?[fF][rR]?(["'])/g)].at(-1)?.[1];
    return opening === "'" ? `"${text}"` : `'${text}'`;
  }
  return `"${text}"`;
}
