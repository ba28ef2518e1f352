/** Loads a `defs` folder: each Python file in it, and each component. */
import { parse as parseToml } from "smol-toml";
import { ancestors, childPath } from "../../../common/project/paths.ts";
import { buildComponent, loadComponents, type FolderLoad } from "../components/load.ts";
import { componentContext } from "../components/loading.ts";
import { invoke } from "../evaluator/calls.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { importModule, variablesOf } from "../evaluator/imports.ts";
import { booleanOf, given } from "../evaluator/read.ts";
import {
  unknown,
  type Call,
  type FunctionValue,
  type Model,
  type ModuleValue,
  type Value,
} from "../evaluator/values.ts";
import { absolute } from "../python/files.ts";
import { pathOf } from "../python/models.ts";
import { definitionsOf, isLazy, merge } from "./definitions.ts";
import { isDefinition, scan } from "./loaders.ts";
import { define, unreadableDefinition } from "./modelling.ts";

export const componentFiles = ["defs.yaml", "defs.yml", "component.yaml"];

export const loadDefs: Model = (run, call) =>
  loadDefsModule(run, given(call, "defs_root", 0), call);

export const loadFromDefsFolder: Model = (run, call) => {
  const start = given(call, "project_root") ?? given(call, "path_within_project", 0);
  const path = pathOf(start);
  const name =
    path === undefined
      ? undefined
      : ancestors(absolute(run, path))
          .map((folder) => defsModuleName(run, folder))
          .find(Boolean);
  if (name === undefined)
    return unreadableDefinition(
      path === undefined ? start : unknown("no dg project file names the defs folder", call.at),
      call,
    );
  return loadDefsModule(run, importModule(run, name, call.at), call);
};

export function loadDefsModule(run: Evaluator, module: Value | undefined, call: Call): Value {
  if (module?.kind !== "module") return unreadableDefinition(module, call);
  const [folder] = module.folders;
  const projectRoot =
    ancestors(folder ?? module.file ?? "/").find((each) => defsModuleName(run, each)) ??
    run.program.surroundings.root;
  const load = { call, projectRoot };
  const parts = folder === undefined ? loadFile(run, module, load) : loadFolder(run, folder, load);
  return define(run, merge(call, parts));
}

function defsModuleName(run: Evaluator, folder: string): string | undefined {
  interface Config {
    project?: { root_module?: string; defs_module?: string };
    tool?: { dg?: Config };
  }
  for (const name of ["dg.toml", "pyproject.toml"]) {
    try {
      const config: Config = parseToml(
        run.program.sourceFiles.source(childPath(folder, name))?.text ?? "",
      );
      const project = (config.tool?.dg ?? config).project;
      if (project?.root_module) return project.defs_module ?? `${project.root_module}.defs`;
    } catch {
      // Discovery reports a project file that does not parse.
    }
  }
  return undefined;
}

function loadFolder(
  run: Evaluator,
  folder: string,
  load: FolderLoad,
  asPlainFolder = false,
): Value[] {
  const { call } = load;
  run.spend(100);
  const listing = run.program.sourceFiles.list(folder) ?? new Map<string, string>();
  const fileIn = (name: string): Value[] =>
    loadFile(run, run.program.moduleAt(childPath(folder, name), call.at), load);
  const component = asPlainFolder ? undefined : componentFiles.find((name) => listing.has(name));
  if (component)
    return loadComponents(run, childPath(folder, component), load, () =>
      loadFolder(run, folder, load, true),
    );
  if (stopsAtDefinitions(call) && listing.has("definitions.py") && !listing.has("component.py"))
    return fileIn("definitions.py");
  return [...listing].flatMap(([name, kind]) => {
    if (name.startsWith(".") || name === "__pycache__") return [];
    if (kind === "file") return name.endsWith(".py") ? fileIn(name) : [];
    const inner = childPath(folder, name);
    return run.program.sourceFiles.isLoop(inner) ? [] : loadFolder(run, inner, load);
  });
}

/** The older loader lets a definitions.py speak for its whole folder. */
function stopsAtDefinitions(call: Call): boolean {
  const chosen = booleanOf(given(call, "terminate_autoloading_on_keyword_files"));
  return chosen ?? call.name !== "dagster.load_from_defs_folder";
}

function loadFile(run: Evaluator, module: ModuleValue, { call, projectRoot }: FolderLoad): Value[] {
  const variables = [...new Set(variablesOf(run, module).values())];
  const eager = variables.filter(({ kind }) => kind === "definitions");
  if (eager.length > 0) return eager;
  const context = (): Value => componentContext(module.file ?? "", projectRoot, call.at);
  const lazy = variables.filter(isLazy);
  if (lazy.length > 0) return lazy.map((fn) => invoke(run, fn, [context()], fn.at));
  const components = variables.filter(isComponentLoader).map((fn) => {
    const component = invoke(run, { ...fn, obscured: false }, [context()], fn.at);
    const built = buildComponent(run, component, context(), fn.at);
    return built.kind === "definitions"
      ? built
      : unknown("a component makes these when Dagster loads it", fn.at);
  });
  return [definitionsOf(call, scan(run, module, isDefinition)), ...components];
}

function isComponentLoader(value: Value): value is FunctionValue {
  return (
    value.kind === "function" &&
    value.decorators.some(
      (each) => each.kind === "external" && /^dagster\.component(_instance)?$/.test(each.name),
    )
  );
}
