/** Import statements, and reading a module's variables. */
import { parentPath } from "../../../common/project/paths.ts";
import type { Place } from "../syntax/source.ts";
import type { StatementOf } from "../syntax/tree.ts";
import { attributeOf, externalNamed } from "./attributes.ts";
import { invoke } from "./calls.ts";
import type { Evaluator } from "./evaluator.ts";
import { isWhole, stringsOf } from "./read.ts";
import type { Scope } from "./scope.ts";
import { external, str, unknown, type ModuleValue, type Value } from "./values.ts";

export function executeImport(run: Evaluator, scope: Scope, node: StatementOf<"import">): void {
  for (const { name, alias } of node.names) {
    const module = importModule(run, name.id, name);
    const [top = ""] = name.id.split(".");
    if (alias) scope.variables.set(alias.id, module);
    else scope.variables.set(top, top === name.id ? module : importModule(run, top, name));
  }
}

export function sourceOfImport(run: Evaluator, scope: Scope, node: StatementOf<"from">): Value {
  return node.level === 0
    ? importModule(run, node.module, node)
    : importRelative(run, scope.module.value, node.level, node.module, node);
}

export function executeFrom(run: Evaluator, scope: Scope, node: StatementOf<"from">): void {
  const module = sourceOfImport(run, scope, node);
  if (node.names !== "*") {
    for (const { name, alias } of node.names) {
      scope.variables.set((alias ?? name).id, attributeOf(run, module, name.id, name));
    }
  } else if (module.kind === "module") {
    for (const name of exportedNames(run, module)) {
      scope.variables.set(name, attributeOf(run, module, name, node));
    }
  } else if (module.kind === "external") {
    const prefix = `${module.name}.`;
    for (const name of run.library.callables.keys()) {
      const own = name.startsWith(prefix) ? name.slice(prefix.length).replace(/\..*/, "") : "";
      if (own) scope.variables.set(own, external(prefix + own, node));
    }
    run.unit.starred.push(module.name);
  }
}

/** Evaluates each package on the way, as Python does. */
export function importModule(run: Evaluator, name: string, at: Place): Value {
  let module: ModuleValue | undefined;
  let path = "";
  for (const part of name.split(".")) {
    path += path === "" ? part : `.${part}`;
    const parent = module;
    module = run.program.find(path, at);
    if (!module) return parent?.file ? missing(run, name, at) : externalNamed(run, name, at);
    run.program.load(module, run.unit);
  }
  return module ?? missing(run, name, at);
}

export function importRelative(
  run: Evaluator,
  from: ModuleValue,
  level: number,
  name: string,
  at: Place,
): Value {
  let folder = from.folders[0] ?? parentPath(from.file ?? "");
  for (let up = 1; up < level; up++) folder = parentPath(folder);
  let module: ModuleValue | undefined = run.program.moduleAt(folder, at);
  for (const part of name === "" ? [] : name.split(".")) {
    module = run.program.submodule(module, part, at);
    if (!module) return missing(run, ".".repeat(level) + name, at);
    run.program.load(module, run.unit);
  }
  return module;
}

/** All of a module's variables. The reader then depends on the module. */
export function variablesOf(run: Evaluator, module: ModuleValue): ReadonlyMap<string, Value> {
  const loaded = run.program.load(module, run.unit);
  if (loaded && loaded.unit !== run.unit) run.unit.uses.add(loaded.unit);
  return loaded?.scope.variables ?? new Map<string, Value>();
}

export function moduleAttribute(
  run: Evaluator,
  module: ModuleValue,
  name: string,
  at: Place,
): Value | undefined {
  const variable = run.program.load(module, run.unit)?.scope.variables.get(name);
  const submodule = variable ? undefined : run.program.submodule(module, name, at);
  if (submodule) {
    // Depending on the whole package would let each edit outdate every module in it.
    if (module.file) run.unit.files.add(module.file);
    run.program.load(submodule, run.unit);
    return submodule;
  }
  variablesOf(run, module);
  if (variable) return variable;
  if (name === "__name__") return str(module.name, at);

  if (name === "__dict__") return invoke(run, external("builtins.vars", at), [module], at);
  if (name === "__path__")
    return run.list(
      module.folders.map((folder) => str(folder, at)),
      at,
    );
  // An installed package wins over a plain folder of the same name, such as `dbt`.
  return module.file ? undefined : externalNamed(run, `${module.name}.${name}`, at);
}

function exportedNames(run: Evaluator, module: ModuleValue): string[] {
  const variables = variablesOf(run, module);
  const listed = variables.get("__all__");
  if (isWhole(listed)) return stringsOf(listed);
  return [...variables.keys()].filter((name) => !name.startsWith("_"));
}

function missing(run: Evaluator, name: string, at: Place): Value {
  const reason = `the module ${name} was not found`;
  run.fail("ModuleNotFoundError", reason, at);
  return unknown(reason, at);
}
