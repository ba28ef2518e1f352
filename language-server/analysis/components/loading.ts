/** What a component is loaded with: its folder, and the variables of its templates. */
import { childPath, isAbsolute, resolvePath } from "../../../common/project/paths.ts";
import type { ComponentMistake } from "../dagster/model.ts";
import { invoke } from "../evaluator/calls.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { variablesOf } from "../evaluator/imports.ts";
import { entryOf, isWhole, memberOf, namedEntries } from "../evaluator/read.ts";
import { external, str, unknown, unknownFrom } from "../evaluator/values.ts";
import type { Dict, FunctionValue, Unknown, Value } from "../evaluator/values.ts";
import type { TemplateScope } from "../jinja/values.ts";
import { objectWith, pathOf, type Models } from "../python/models.ts";
import { textOf, type Place } from "../syntax/source.ts";
import { moduleNamed } from "./names.ts";

export interface Loading extends TemplateScope {
  folder: string;
  projectRoot: string;
  /** The document's `type`. */
  at: Place;
  report(mistake: ComponentMistake): void;
}

/** A component class of one of Dagster's libraries. */
export interface LibraryComponent {
  /** The attributes of an instance, from those of a `defs.yaml`. */
  resolve(run: Evaluator, attributes: Dict, loading: Loading): Record<string, Value | undefined>;
  /** `build_defs`, and what a subclass may call. Each is given the instance first. */
  methods: Models;
  /** A subclass that has one of these makes its assets in a way that is not followed. */
  unfollowed: string[];
}

export function componentContext(path: string, projectRoot: string, at: Place): Value {
  const pathTo = (text: string): Value => ({ kind: "path", path: text, at });
  return objectWith({ path: pathTo(path), project_root: pathTo(projectRoot) }, at);
}

/** Dagster's own variables, then those of the class, and then those of `template_vars_module`. */
export function templateVariables(
  run: Evaluator,
  type: Value,
  document: Value,
  loading: Omit<Loading, "variables">,
): Pick<TemplateScope, "variables" | "gap"> {
  const { folder, projectRoot, at } = loading;
  const project_root = str(projectRoot, at);
  const variables = new Map<string, Value>([
    ["context", objectWith({ project_root }, at)],
    ["project_root", project_root],
    ["dg", external("dagster", at)],
    ["datetime", external("datetime", at)],
    ["automation_condition", external("dagster.AutomationCondition", at)],
    ["load_component_at_path", unknown("it loads another component", at)],
    ["build_defs_at_path", unknown("it loads another component", at)],
  ]);
  const addMarked = (candidates: Iterable<[string, Value]>): void => {
    for (const [name, fn] of candidates) {
      if (!isTemplateVariable(fn)) continue;
      const context = componentContext(folder, projectRoot, at);
      variables.set(name, invoke(run, { ...fn, obscured: false }, [context], fn.at));
    }
  };

  let gap: Unknown | undefined;
  const bases = type.kind === "class" ? type.externalBases : [];
  if (type.kind !== "class" ? !isOfDagster(type) : !bases.every((base) => plainBase.test(base)))
    gap = unknown("a library may add template variables", at);
  if (type.kind === "class") {
    const method = memberOf(type, "get_additional_scope");
    const added = method && invoke(run, method, [type], at);
    for (const { name, value } of namedEntries(added)) variables.set(name, value);
    if (added && !isWhole(added)) gap = unknownFrom(added, at);
    addMarked(type.members);
  }
  const written = entryOf(document, "template_vars_module");
  if (written?.kind === "str") {
    const module = moduleNamed(run, written, loading);
    if (module.kind === "module") addMarked(variablesOf(run, module));
    const isRead = module.kind === "module" && run.program.load(module)?.unit.gaps.length === 0;
    // A variable may also be imported from a library.
    const imported = module.kind === "module" ? [...variablesOf(run, module)] : [];
    for (const [name, value] of imported)
      if (value.kind === "external" && !variables.has(name)) variables.set(name, value);
    if (!isRead) gap = unknownFrom(module, written.at);
  }
  return { variables, gap };
}

const plainBase = /^(dagster(_dbt|_dlt|_sling)?|pydantic)\./;

const isOfDagster = (type: Value): boolean => type.kind === "external" && plainBase.test(type.name);

function isTemplateVariable(value: Value): value is FunctionValue {
  return (
    value.kind === "function" &&
    value.decorators.some((each) => "name" in each && each.name === "dagster.template_var")
  );
}

/**
 * The path that an attribute names, from the folder of its `defs.yaml`. `marker` is a file that a
 * folder has to hold. An absolute path, or one from the environment, may be for another machine.
 */
export function pathFrom(
  run: Evaluator,
  value: Value,
  loading: Loading,
  wanted: { what: string; marker?: string },
): Value {
  const text = pathOf(value);
  if (text === undefined) return unknownFrom(value, value.at);
  const path = resolvePath(loading.folder, text);
  const file = wanted.marker ? childPath(path, wanted.marker) : path;
  run.unit.files.add(file);
  const written = textOf(value.at);
  const isOwn = !isAbsolute(text) || written.includes("project_root");
  if (isOwn && !/\benv\b/.test(written) && !run.program.sourceFiles.source(file))
    loading.report({ is: "absent-path", at: value.at, path, wanted: wanted.what });
  return { kind: "path", path, at: value.at };
}
