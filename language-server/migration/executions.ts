/** `execute_pipeline(p)` becomes `p.execute_in_process()`, where only its success is looked at. */
import type { CallNode } from "../analysis/syntax/tree.ts";
import type { SyntaxNode } from "../analysis/syntax/walk.ts";
import { Arguments } from "./arguments.ts";
import type { Pipelines } from "./pipelines.ts";
import type { Project } from "./project.ts";
import type { PythonFile } from "./python-file.ts";

const sameKeywords = ["run_config", "tags", "instance", "raise_on_error"];

/** Any other call is left, and so is listed as a use of a removed name. */
export function migrateExecution(
  project: Project,
  pipelines: Pipelines,
  file: PythonFile,
  call: CallNode,
): void {
  const [first, ...others] = call.args;
  const target = first && !first.name && !first.spread && project.resolve(file, first.value);
  const pipeline = target ? pipelines.get(target.node) : undefined;
  // A job that runs in process ignores the config for its executor.
  if (
    !first ||
    !pipeline ||
    !("modes" in pipeline) ||
    pipeline.modes.length > 1 ||
    project.usesMultiprocess
  )
    return;
  const isSame = others.every(({ name, spread }, n) =>
    name ? sameKeywords.includes(name.id) : n === 0 && !spread,
  );
  if (!isSame || !readsOnlySuccess(file, call)) return;

  new Arguments(file.draft, call, ["pipeline", "run_config"]).rename({ pipeline: null });
  file.draft.replace(call.callee, `${file.draft.original(first.value)}.execute_in_process`);
}

function readsOnlySuccess(file: PythonFile, call: CallNode): boolean {
  const isSuccess = (node: SyntaxNode): boolean => {
    const parent = file.parentOf(node);
    return parent?.kind === "attribute" && parent.name.id === "success";
  };
  const parent = file.parentOf(call);
  if (parent?.kind !== "assign") return parent?.kind === "expression" || isSuccess(call);

  const [variable, another] = parent.targets;
  if (variable?.kind !== "name" || another) return false;
  const [scope] = file.functionsAround(call);
  return file.nodes.every((node) => {
    if (node.kind !== "name" || node.id !== variable.id || node === variable) return true;
    return isSuccess(node) || (scope !== undefined && !file.functionsAround(node).includes(scope));
  });
}
