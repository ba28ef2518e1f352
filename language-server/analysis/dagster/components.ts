/** Components in `defs.yaml`. The project's own are built from their source; a library's are opaque. */
import { parentPath } from "../../../common/project/paths.ts";
import { invokeMethod, newCall } from "../evaluator/calls.ts";
import { setEntry } from "../evaluator/containers.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { entryOf, fieldsOf, itemsOf, memberOf, stringOf } from "../evaluator/read.ts";
import { modelFrom } from "../evaluator/records.ts";
import { external, str, unknown, unknownFrom } from "../evaluator/values.ts";
import type { Call, ClassValue, Value } from "../evaluator/values.ts";
import { documentsOf, parseYaml } from "../python/data.ts";
import { readText } from "../python/files.ts";
import { objectWith } from "../python/models.ts";
import type { Place } from "../syntax/source.ts";
import { multiAsset } from "./assets.ts";
import { keyFromYaml, postProcessed, specFromYaml } from "./component-specs.ts";
import { componentType } from "./component-type.ts";
import { definitionsOf, merge } from "./definitions.ts";
import { define } from "./modelling.ts";

export function componentContext(run: Evaluator, path: string, at: Place): Value {
  const project_root: Value = { kind: "path", path: run.program.surroundings.root, at };
  return objectWith({ path: { kind: "path", path, at }, project_root }, at);
}

/** `loadFolder` loads the Python files beside the YAML, for the components that stand for those. */
export function loadComponents(
  run: Evaluator,
  file: string,
  call: Call,
  loadFolder: () => Value[],
): Value[] {
  const text = readText(run, file, call.at);
  if (text.kind !== "str") return [text];
  const folder = parentPath(file);
  return documentsOf(text).flatMap((each) => {
    const document = withoutTemplates(run, parseYaml(run, each));
    const type = entryOf(document, "type");
    const name = stringOf(type);
    if (!type || name === undefined)
      return document.kind === "none" ? [] : unknownFrom(document, text.at);
    const attributes = entryOf(document, "attributes") ?? run.dict(type.at);
    const { at } = type;
    const buildOwn = (): Value => {
      const found = componentType(run, folder, name, at);
      define(run, { kind: "component", at, call, document, ...found });
      return buildComponent(run, construct(run, found.type, attributes, at), folder, at);
    };
    const built = /^dagster[\w.]*\.(DefsFolder|Definitions)Component$/.test(name)
      ? merge(call, loadFolder())
      : /^dagster\.(PythonScript|UvRun|Function|TemplatedSql)Component$/.test(name)
        ? executable(run, attributes, at)
        : buildOwn();
    return built.kind === "definitions"
      ? postProcessed(run, built, document)
      : unknown(`the component ${name.replace(/.*\./, "")} makes these when Dagster loads it`, at);
  });
}

/** Dagster's components that run a script, a function or SQL for the assets that they list. */
function executable(run: Evaluator, attributes: Value, at: Place): Value {
  const listed = entryOf(attributes, "assets");
  if (listed?.kind !== "list" || entryOf(attributes, "checks")) return unknownFrom(undefined, at);
  const specs = run.list(
    listed.items.map((item) => specFromYaml(run, item)),
    listed.at,
  );
  const call = newCall(
    run,
    external("dagster.multi_asset", at),
    [{ name: "specs", value: specs, at }],
    at,
  );
  return definitionsOf(call, [multiAsset(run, call, undefined)]);
}

/** A subclass of a library's component leans on code that we do not have. */
function isOwnComponent(type: Value): type is ClassValue {
  return (
    type.kind === "class" &&
    type.externalBases.every((base) => /^(dagster|pydantic)\./.test(base)) &&
    !!memberOf(type, "build_defs") &&
    !memberOf(type, "load")
  );
}

export function buildComponent(run: Evaluator, component: Value, path: string, at: Place): Value {
  return component.kind === "instance" && isOwnComponent(component.class)
    ? invokeMethod(run, component, "build_defs", [componentContext(run, path, at)], at)
    : unknownFrom(undefined, at);
}

function construct(run: Evaluator, type: Value, attributes: Value, at: Place): Value {
  if (!isOwnComponent(type) || attributes.kind !== "dict") return unknownFrom(undefined, at);
  const fields = run.dict(at);
  const parameters = memberOf(type, "__init__");
  const declared = parameters?.kind === "function" ? parameters.parameters : fieldsOf(type);
  for (const { name: field, annotation } of declared) {
    const value = entryOf(attributes, field);
    if (value)
      setEntry(
        run,
        fields,
        str(field, value.at),
        annotation ? resolved(run, annotation, value) : value,
      );
  }
  return modelFrom(run, { ...type, form: "model" }, fields);
}

/** Converts an attribute as its annotation asks. Most of Dagster's resolvers are not modelled. */
function resolved(run: Evaluator, annotation: Value, value: Value): Value {
  if (!hasResolver(annotation) || value.kind === "none") return value;
  if (annotation.kind === "external" && annotation.name === "dagster.ResolvedAssetSpec")
    return specFromYaml(run, value);
  if (annotation.kind === "external" && annotation.name === "dagster.ResolvedAssetKey")
    return keyFromYaml(run, value);
  const inner =
    annotation.kind === "union"
      ? annotation.options
      : annotation.kind === "generic"
        ? annotation.args
        : [];
  const [only, other] = inner.filter(({ kind }) => kind !== "none");
  const base =
    annotation.kind === "generic" && annotation.base.kind === "external"
      ? annotation.base.name
      : "typing.Optional";
  if (only && !other && base === "typing.Optional") return resolved(run, only, value);
  if (only && !other && value.kind === "list")
    return run.list(
      value.items.map((item) => resolved(run, only, item)),
      value.at,
    );
  return unknown("Dagster works out an attribute of the component as it loads it", value.at);
}

function hasResolver(annotation: Value): boolean {
  if (annotation.kind === "union") return annotation.options.some(hasResolver);
  if (annotation.kind === "generic") return annotation.args.some(hasResolver);
  return (
    (annotation.kind === "external" || annotation.kind === "call") &&
    annotation.name.startsWith("dagster")
  );
}

function withoutTemplates(run: Evaluator, value: Value): Value {
  if (value.kind === "str")
    return value.value.includes("{{")
      ? unknown("Dagster fills in the component's template as it loads it", value.at)
      : value;
  if (value.kind === "list")
    return run.list(
      itemsOf(value).map((item) => withoutTemplates(run, item)),
      value.at,
    );
  if (value.kind !== "dict") return value;
  const dict = run.dict(value.at);
  for (const entry of value.entries.values())
    setEntry(run, dict, entry.key, withoutTemplates(run, entry.value));
  return dict;
}
