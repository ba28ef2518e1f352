/** Finds the class that the `type` of a `defs.yaml` names. */
import { findAttribute } from "../evaluator/attributes.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { importModule } from "../evaluator/imports.ts";
import { unknownFrom, type ModuleValue, type Value } from "../evaluator/values.ts";
import { textOf, type Place } from "../syntax/source.ts";
import type { Component } from "./model.ts";

/** A name that starts with a dot is looked up from the file's own folder. */
export function componentType(
  run: Evaluator,
  folder: string,
  dotted: string,
  at: Place,
): Pick<Component, "type" | "absent"> {
  const [top = "", ...parts] = dotted.split(".");
  let owner = top === "" ? run.program.moduleAt(folder, at) : importModule(run, top, at);
  for (const [index, name] of parts.entries()) {
    if (owner.kind !== "module") return { type: unknownFrom(owner, at) };
    const isClass = index === parts.length - 1;
    const found = isClass ? findAttribute(run, owner, name, at) : submoduleOf(run, owner, name, at);
    if (!found) {
      const among = /^\w+$/.test(name) ? namesIn(run, owner, isClass, at) : undefined;
      const absent = among && {
        owner: owner.name,
        name,
        among,
        at: placeOf(parts.slice(index), at),
      };
      return { type: unknownFrom(undefined, at), absent };
    }
    owner = found;
  }
  return { type: owner };
}

function submoduleOf(
  run: Evaluator,
  parent: ModuleValue,
  name: string,
  at: Place,
): Value | undefined {
  const module = run.program.submodule(parent, name, at);
  if (module) run.program.load(module, run.unit);
  return module;
}

/** Its classes or else its modules, unless it may have more than were read. */
function namesIn(
  run: Evaluator,
  module: ModuleValue,
  classes: boolean,
  at: Place,
): string[] | undefined {
  const loaded = run.program.load(module, run.unit);
  if (!loaded) return undefined;
  const { unit, scope } = loaded;
  if (unit.gaps.length > 0 || unit.starred.length > 0 || scope.variables.has("__getattr__"))
    return undefined;
  return classes
    ? [...scope.variables].flatMap(([name, { kind }]) => (kind === "class" ? name : []))
    : run.program.submodules(module, at).map(({ name }) => name.replace(/.*\./, ""));
}

/** Where the first of the name's last parts is written. */
function placeOf(lastParts: string[], whole: Place): Place {
  const offset = textOf(whole).lastIndexOf(lastParts.join("."));
  const start = whole.start + offset;
  return offset < 0 ? whole : { ...whole, start, end: start + (lastParts[0]?.length ?? 0) };
}
