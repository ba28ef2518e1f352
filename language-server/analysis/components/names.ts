/** Finds what a dotted name in a `defs.yaml` stands for: a class, a module or an object. */
import type { ComponentMistake, Link } from "../dagster/model.ts";
import { externalNamed, findAttribute } from "../evaluator/attributes.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { importModule } from "../evaluator/imports.ts";
import { unknownFrom, type ModuleValue, type Str, type Value } from "../evaluator/values.ts";
import { Source, textOf, type Place } from "../syntax/source.ts";

/** A name that starts with a dot is looked up from `folder`. */
interface Search {
  folder: string;
  report(mistake: ComponentMistake): void;
  /** Collects the names that lead somewhere. */
  links?: Link[];
}

type Wanted = "module" | "class" | "object";

export const classNamed = (run: Evaluator, name: Str, search: Search): Value =>
  lookUp(run, name, search, "class");

export const objectNamed = (run: Evaluator, name: Str, search: Search): Value =>
  lookUp(run, name, search, "object");

export const moduleNamed = (run: Evaluator, name: Str, search: Search): Value =>
  lookUp(run, name, search, "module");

function lookUp(run: Evaluator, { value: dotted, at }: Str, search: Search, last: Wanted): Value {
  const [top = "", ...parts] = dotted.split(".");
  let owner = top === "" ? run.program.moduleAt(search.folder, at) : importModule(run, top, at);
  if (owner.kind === "external") return externalNamed(run, dotted, at);
  for (const [index, name] of parts.entries()) {
    if (owner.kind !== "module") return unknownFrom(owner, at);
    const wanted = index === parts.length - 1 ? last : "module";
    const found: Value | undefined =
      wanted === "module" ? submoduleOf(run, owner, name, at) : findAttribute(run, owner, name, at);
    if (!found) {
      const among = /^\w+$/.test(name) ? namesIn(run, owner, wanted, at) : undefined;
      const place = placeOf(parts.slice(index), at);
      if (among) search.report({ is: "absent-name", owner: owner.name, name, among, at: place });
      return unknownFrom(undefined, at);
    }
    owner = found;
  }
  const module = owner.kind === "module" ? owner.file : undefined;
  const to = module === undefined ? owner.at : { source: new Source(module, ""), start: 0, end: 0 };
  search.links?.push({ at, to });
  return owner;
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

/** All that it has of one kind, unless it may have more than were read. */
function namesIn(
  run: Evaluator,
  module: ModuleValue,
  wanted: Wanted,
  at: Place,
): string[] | undefined {
  const loaded = run.program.load(module, run.unit);
  const submodules = (): string[] =>
    run.program.submodules(module, at).map(({ name }) => name.replace(/.*\./, ""));
  // A plain folder at the top may be only one part of a package.
  if (!loaded)
    return wanted === "module" && textOf(at).match(/^["']?\./) ? submodules() : undefined;
  const { unit, scope } = loaded;
  if (unit.gaps.length > 0 || unit.starred.length > 0 || scope.variables.has("__getattr__"))
    return undefined;
  if (wanted === "module") return submodules();
  return [...scope.variables].flatMap(([name, { kind }]) =>
    wanted === "object" || kind === "class" ? name : [],
  );
}

/** Where the first of the name's last parts is written. */
function placeOf(lastParts: string[], whole: Place): Place {
  const offset = textOf(whole).lastIndexOf(lastParts.join("."));
  const start = whole.start + offset;
  return offset < 0 ? whole : { ...whole, start, end: start + (lastParts[0]?.length ?? 0) };
}
