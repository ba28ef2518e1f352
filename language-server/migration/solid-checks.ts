/** Finds the solids that would behave differently as ops. Each check throws `HandWork`. */
import { contextNames } from "../analysis/dagster/parameters.ts";
import type { Expression, FunctionNode } from "../analysis/syntax/tree.ts";
import { calledName, walk, type SyntaxNode } from "../analysis/syntax/walk.ts";
import type { Arguments } from "./arguments.ts";
import { HandWork } from "./draft.ts";
import type { Project } from "./project.ts";
import type { PythonFile } from "./python-file.ts";

export function checkParameters({ parameters }: FunctionNode, isLambda: boolean): void {
  for (const [index, { name }] of parameters.entries()) {
    const isContext = isLambda && index === 0 && contextNames.has(name.id);
    if (isContext || name.id === "config") {
      throw new HandWork(name, `An op would not take \`${name.id}\` for an input. Rename it.`);
    }
  }
}

/** A solid could return one of several outputs, or an optional one. An op has to yield those. */
export function checkReturns(
  file: PythonFile,
  definition: FunctionNode,
  outputs: Arguments[],
): void {
  const isOptional = (output: Arguments): boolean =>
    (output.text("is_required") ?? "True") !== "True";
  if (definition.isGenerator || !(outputs.length > 1 || outputs.some(isOptional))) return;
  walk(definition.body, (node) => {
    if (node.kind === "return" && node.value && file.draft.original(node).startsWith("return")) {
      throw new HandWork(node, "An op with several outputs, or an optional one, has to yield it.");
    }
    return node.kind !== "function";
  });
}

/** A factory's `**options` are safe if none of its callers passes a keyword that has changed. */
export function checkSpread(project: Project, file: PythonFile, spread: Expression): void {
  const factory = file
    .functionsAround(spread)
    .find(({ parameters }) =>
      parameters.some(
        ({ name, form }) => form === "**" && spread.kind === "name" && name.id === spread.id,
      ),
    );
  const own = new Set(factory?.parameters.map(({ name }) => name.id));
  const changed = ["input_defs", "output_defs", "output_def", "config_fn"].filter(
    (name) => !own.has(name),
  );
  const isRisky = (node: SyntaxNode): boolean =>
    node.kind === "call" &&
    calledName(node)?.id === factory?.name.id &&
    node.args.some(({ name, spread }) => spread === "**" || changed.includes(name?.id ?? ""));
  if (!factory || project.files.some(({ nodes }) => nodes.some(isRisky))) {
    throw new HandWork(spread, "The arguments behind `**` may hold input or output definitions.");
  }
}

/** A root manager loaded only an input with nothing upstream. Its successor loads any input. */
export function checkRootManager(
  project: Project,
  input: Arguments,
  solid: FunctionNode | undefined,
): void {
  const manager = input.get("root_manager_key");
  if (!manager) return;
  const name = input.literal("name");
  const inputs = solid?.parameters
    .map((each) => each.name.id)
    .filter((id) => !contextNames.has(id));
  const position = inputs?.indexOf(name ?? "") ?? -1;
  const mayConnect = (file: PythonFile, use: SyntaxNode): boolean => {
    const call = file.parentOf(use);
    if (call?.kind !== "call" || call.callee !== use) return true;
    return call.args.some(
      (given, n) => given.spread ?? (given.name ? given.name.id === name : n >= position),
    );
  };
  const isConnected = project.files.some((file) =>
    file.nodes.some((use) => project.resolve(file, use)?.node === solid && mayConnect(file, use)),
  );
  if (!solid || !project.isGlobal(solid) || isConnected) {
    throw new HandWork(
      manager.whole,
      "Use `input_manager_key`, which also loads an input that has an upstream output.",
    );
  }
}
