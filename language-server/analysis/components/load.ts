/** Components in `defs.yaml`: the project's own, and those of libraries that are modelled. */
import { parentPath } from "../../../common/project/paths.ts";
import { multiAsset } from "../dagster/assets.ts";
import { multiAssetCheck } from "../dagster/checks.ts";
import { definitionsOf, merge } from "../dagster/definitions.ts";
import type { ComponentMistake, Link } from "../dagster/model.ts";
import { define } from "../dagster/modelling.ts";
import { invokeMethod, newCall } from "../evaluator/calls.ts";
import { newClass } from "../evaluator/classes.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { entryOf, memberOf } from "../evaluator/read.ts";
import { fillFields } from "../evaluator/records.ts";
import { external, unknown, unknownFrom } from "../evaluator/values.ts";
import type { Call, ClassValue, Dict, Instance, Value } from "../evaluator/values.ts";
import { libraryComponents } from "../integrations/table.ts";
import { fillTemplates } from "../jinja/values.ts";
import { documentsOf, parseYaml } from "../python/data.ts";
import { readText } from "../python/files.ts";
import type { Place } from "../syntax/source.ts";
import { construct, resolvedFields } from "./attributes.ts";
import {
  componentContext,
  templateVariables,
  type LibraryComponent,
  type Loading,
} from "./loading.ts";
import { classNamed } from "./names.ts";
import { checkFromYaml, postProcessed, specFromYaml } from "./specs.ts";

/** The load of a whole defs folder. */
export interface FolderLoad {
  call: Call;
  projectRoot: string;
}

/** `loadFolder` loads the Python files beside the YAML, for the components that stand for those. */
export function loadComponents(
  run: Evaluator,
  file: string,
  { call, projectRoot }: FolderLoad,
  loadFolder: () => Value[],
): Value[] {
  const text = readText(run, file, call.at);
  if (text.kind !== "str") return [text];
  return documentsOf(text).flatMap((each) => {
    const document = parseYaml(run, each, "text");
    if (document.kind === "none") return [];
    const name = entryOf(document, "type");
    const { at } = name ?? document;
    const mistakes: ComponentMistake[] = [];
    const report = (mistake: ComponentMistake): unknown => mistakes.push(mistake);
    const search = { folder: parentPath(file), projectRoot, at, report, links: [] as Link[] };
    const type = name?.kind === "str" ? classNamed(run, name, search) : unknownFrom(document, at);
    const component = define(run, {
      kind: "component",
      at,
      call,
      type,
      document,
      whole: each.at,
      mistakes,
      links: search.links,
      members: [] as Value[],
    });
    if (name?.kind !== "str") return type;

    const loading = { ...search, ...templateVariables(run, type, document, search) };
    const written = entryOf(document, "attributes");
    const attributes = written && written.kind !== "none" ? written : run.dict(at);
    const built = /^dagster\.(DefsFolder|Definitions)Component$/.test(libraryName(type))
      ? merge(call, loadFolder())
      : attributes.kind === "dict" && build(run, type, attributes, loading);
    if (!built || built.kind !== "definitions") {
      const label = name.value.replace(/.*\./, "");
      return unknown(`the component ${label} makes these when Dagster loads it`, at);
    }
    const result = postProcessed(run, built, document, loading);
    component.members = result.members;
    return result;
  });
}

const libraryName = (type: Value): string => (type.kind === "external" ? type.name : "");

function build(run: Evaluator, type: Value, attributes: Dict, loading: Loading): Value {
  const { folder, projectRoot, at } = loading;
  if (/^dagster\.(PythonScript|UvRun|Function|TemplatedSql)Component$/.test(libraryName(type)))
    return executable(run, attributes, loading);
  const own = type.kind === "external" ? newClass(run, type.name, at, [type]) : type;
  if (own.kind !== "class" || !isFollowed(own)) return unknownFrom(undefined, at);
  const fields = resolvedFields(run, own, attributes, loading);
  const inherited = libraryOf(own)?.resolve(run, attributes, loading);
  const instance = inherited
    ? instanceWith(run, own, inherited, fields, at)
    : construct(run, own, fields);
  return buildComponent(run, instance, componentContext(folder, projectRoot, at), at);
}

/** An instance of a library's component, or of a subclass that adds `fields`. */
function instanceWith(
  run: Evaluator,
  type: ClassValue,
  inherited: Record<string, Value | undefined>,
  fields: Dict,
  at: Place,
): Instance {
  const self: Instance = {
    kind: "instance",
    class: type,
    attributes: new Map(),
    at,
    epoch: run.epoch,
  };
  const args = [...fields.entries.values()].flatMap(({ key, value }) =>
    key.kind === "str" ? { name: key.value, value, at } : [],
  );
  fillFields(run, self, newCall(run, type, args, at));
  for (const [name, value] of Object.entries(inherited))
    if (value) self.attributes.set(name, value);
  if (memberOf(type, "__post_init__")) invokeMethod(run, self, "__post_init__", [], at);
  return self;
}

/** Dagster's components that run a script, a function or SQL for the assets and checks that they list. */
function executable(run: Evaluator, attributes: Dict, loading: Loading): Value {
  const { at } = loading;
  const listed = (name: string, convert: typeof specFromYaml): Value | undefined => {
    const written = entryOf(attributes, name);
    if (!written || written.kind === "none") return undefined;
    const value = fillTemplates(run, written, loading);
    if (value.kind !== "list") return value;
    return run.list(
      value.items.map((item) => convert(run, item)),
      value.at,
    );
  };
  const [specs, checks] = [listed("assets", specFromYaml), listed("checks", checkFromYaml)];
  const callOf = (name: string, given: Record<string, Value | undefined>): Call => {
    const args = Object.entries(given).flatMap(([name, value]) =>
      value ? { name, value, at } : [],
    );
    return newCall(run, external(`dagster.${name}`, at), args, at);
  };
  if (!specs && !checks) return unknownFrom(undefined, at);
  const call = specs
    ? callOf("multi_asset", { specs, check_specs: checks })
    : callOf("multi_asset_check", { specs: checks });
  return definitionsOf(call, [(specs ? multiAsset : multiAssetCheck)(run, call, undefined)]);
}

const libraryOf = ({ externalBases }: ClassValue): LibraryComponent | undefined =>
  externalBases.map((base) => libraryComponents.get(base)).find(Boolean);

/** A subclass of a component that is not modelled leans on code that we do not have. */
function isFollowed(type: ClassValue): boolean {
  const library = libraryOf(type);
  const unfollowed = ["load", ...(library ? ["__init__", ...library.unfollowed] : [])];
  return (
    type.externalBases.every(
      (base) => /^(dagster|pydantic)\./.test(base) || libraryComponents.has(base),
    ) &&
    !!(library ?? memberOf(type, "build_defs")) &&
    !unfollowed.some((name) => memberOf(type, name))
  );
}

export function buildComponent(run: Evaluator, component: Value, context: Value, at: Place): Value {
  const instance = component.kind === "call" ? madeInPython(run, component) : component;
  // A subclass that Python code constructs has not been given the library's attributes.
  const isWhole = (self: Instance): boolean => !(self.call && libraryOf(self.class));
  return instance.kind === "instance" && isFollowed(instance.class) && isWhole(instance)
    ? invokeMethod(run, instance, "build_defs", [context], at)
    : unknownFrom(undefined, at);
}

/** A library's component as `@component_instance` returns it, with its attributes as keywords. */
function madeInPython(run: Evaluator, call: Call): Value {
  const { name, callee, args, gap, at } = call;
  if (!libraryComponents.has(name) || gap || args.some((each) => !each.name)) return call;
  const attributes = Object.fromEntries(args.map((each) => [each.name ?? "", each.value]));
  return instanceWith(run, newClass(run, name, at, [callee]), attributes, run.dict(at), at);
}
