/** Flattens a run config schema into titled lists of fields, so that no one meets its four levels. */
import { fieldAt, type ConfigField, type ConfigType } from "../../common/model/config/schema.ts";
import type { JsonObject } from "../../common/model/json.ts";
import { valueAt } from "./config-edit.ts";

export interface FormField {
  path: string[];
  /** The path within its section: `limit`, or `retry.delay`. */
  label: string;
  field: ConfigField;
  /** Whether a launch needs it, given what else is set. */
  required: boolean;
}

export interface FormSection {
  title: string;
  /** What the title names, if it is not an op or asset. */
  kind?: string;
  fields: FormField[];
  /** Executors, loggers and resources that need nothing, which most launches leave alone. */
  advanced: boolean;
}

export function planForm(schema: ConfigType, config: JsonObject): FormSection[] {
  const leaves = leavesOf(schema, config, [], true).map((leaf) => ({
    ...leaf,
    ...placeOf(leaf.path),
  }));
  // Dagster gives everything without config of its own a `config` that takes anything.
  const real = leaves.filter(
    ({ field, path, label }) =>
      field.type.kind !== "any" || label !== "config" || valueAt(config, path) !== undefined,
  );
  const sections = [...Map.groupBy(real, ({ kind, title }) => `${kind ?? ""} ${title}`).values()];
  return sections
    .flatMap((members) => {
      const [first] = members;
      if (!first) return [];
      const fields = members.toSorted(
        (a, b) => Number(b.field.required) - Number(a.field.required),
      );
      // Judged on empty config, so that no section moves while it is being filled in.
      const needed = fields.some(({ path }) =>
        path.every((_, at) => fieldAt(schema, path.slice(0, at + 1))?.required),
      );
      const advanced = !needed && (first.kind !== undefined || first.path[0] === "execution");
      return { title: first.title, kind: first.kind, fields, advanced, needed };
    })
    .sort((a, b) => Number(b.needed) - Number(a.needed));
}

type Leaf = Omit<FormField, "label">;

function leavesOf(type: ConfigType, config: JsonObject, path: string[], needed: boolean): Leaf[] {
  if (type.kind !== "shape" && type.kind !== "selector") return [];
  return type.fields.flatMap((field) => {
    const inner = [...path, field.name];
    const given = valueAt(config, inner) !== undefined;
    if (type.kind === "selector" && !given) return [];
    const leaf = {
      path: inner,
      field,
      required: needed && (field.required || type.kind === "selector"),
    };
    const nested = leavesOf(field.type, config, inner, leaf.required || given);
    const isGroup =
      field.type.kind === "shape" && !(field.type.open && field.type.fields.length === 0);
    return isGroup ? nested : [leaf, ...nested];
  });
}

/** `ops.report.ops.load.config.limit` is the field `limit` of the section `report.load`. */
function placeOf(path: string[]): { title: string; kind?: string; label: string } {
  let rest = path;
  const ops: string[] = [];
  for (; rest[0] === "ops" && rest.length > 2; rest = rest.slice(2)) ops.push(rest[1] ?? "");
  const label = (names: string[]): string =>
    (names[0] === "config" && names.length > 1 ? names.slice(1) : names).join(".");
  if (ops.length > 0)
    return {
      title: ops.join("."),
      kind: rest[0] === "outputs" ? "outputs" : undefined,
      label: label(rest),
    };
  const [top = "", name = "", ...inside] = path;
  if ((top === "resources" || top === "loggers") && inside.length > 0) {
    return { title: name, kind: top.slice(0, -1), label: label(inside) };
  }
  return top === "execution" && name
    ? { title: top, label: label(path.slice(1)) }
    : { title: "job", label: path.join(".") };
}
