/** Components in `defs.yaml`. The project's own are built from their source; a library's are opaque. */
import { parentPath } from "../../../common/project/paths.ts";
import { attributeOf } from "../evaluator/attributes.ts";
import { invokeMethod } from "../evaluator/calls.ts";
import { setEntry } from "../evaluator/containers.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { importModule, importRelative } from "../evaluator/imports.ts";
import { entryOf, fieldsOf, itemsOf, memberOf, stringOf } from "../evaluator/read.ts";
import { modelFrom } from "../evaluator/records.ts";
import {
  str,
  unknown,
  unknownFrom,
  type Call,
  type Dict,
  type Str,
  type Value,
} from "../evaluator/values.ts";
import { parseYaml } from "../python/data.ts";
import { readText } from "../python/files.ts";
import { objectWith } from "../python/models.ts";
import type { Place } from "../syntax/source.ts";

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
  return documentsOf(text).flatMap((each) => {
    const document = parseYaml(run, each);
    const type = entryOf(document, "type");
    const name = stringOf(type);
    if (!type || name === undefined)
      return document.kind === "none" ? [] : [unknownFrom(document, text.at)];
    if (/^dagster[\w.]*\.(DefsFolder|Definitions)Component$/.test(name)) return loadFolder();
    const attributes = entryOf(document, "attributes") ?? run.dict(type.at);
    const built =
      attributes.kind === "dict"
        ? build(run, parentPath(file), name, attributes, type.at)
        : undefined;
    return built?.kind === "definitions"
      ? [built]
      : [
          unknown(
            `the component ${name.replace(/.*\./, "")} makes these when Dagster loads it`,
            type.at,
          ),
        ];
  });
}

/** In a file of several documents, each value points at the start of its own. */
function documentsOf(text: Str): Str[] {
  const starts = [0, ...[...text.value.matchAll(/^---/gm)].map(({ index }) => index)];
  if (starts.length === 1) return [text];
  return starts.map((start, index) =>
    str(text.value.slice(start, starts[index + 1]), { ...text.at, start, end: start }),
  );
}

function build(
  run: Evaluator,
  folder: string,
  name: string,
  attributes: Dict,
  at: Place,
): Value | undefined {
  const dot = name.lastIndexOf(".");
  const module = name.startsWith(".")
    ? importRelative(run, run.program.moduleAt(folder, at), 1, name.slice(1, dot), at)
    : importModule(run, name.slice(0, dot), at);
  const type = attributeOf(run, module, name.slice(dot + 1), at);
  // A subclass of a library's component leans on code that we do not have.
  const isOwn =
    type.kind === "class" && type.externalBases.every((base) => /^(dagster|pydantic)\./.test(base));
  if (!isOwn || !memberOf(type, "build_defs") || memberOf(type, "load")) return undefined;
  const fields = run.dict(at);
  for (const field of fieldsOf(type)) {
    const value = entryOf(attributes, field.name);
    if (!value) continue;
    const resolved = hasResolver(field.annotation)
      ? unknown(`Dagster resolves ${field.name}`, value.at)
      : withoutTemplates(run, value);
    setEntry(run, fields, str(field.name, field.at), resolved);
  }
  const component = modelFrom(run, { ...type, form: "model" }, fields);
  return invokeMethod(run, component, "build_defs", [componentContext(run, folder, at)], at);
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
    return value.value.includes("{{") ? unknown("it is a template", value.at) : value;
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
