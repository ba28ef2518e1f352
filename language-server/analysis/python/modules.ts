/** Importing by name or by path, and looking into modules. */
import { invoke } from "../evaluator/calls.ts";
import { truthOf } from "../evaluator/comparison.ts";
import type { Library } from "../evaluator/evaluator.ts";
import { importModule, importRelative, variablesOf } from "../evaluator/imports.ts";
import { given, itemsOf, positionals, stringOf } from "../evaluator/read.ts";
import {
  bool,
  none,
  str,
  unknown,
  unknownFrom,
  type Model,
  type ModuleValue,
  type Value,
} from "../evaluator/values.ts";
import { environ } from "./environment.ts";
import { absolute, separatorIn } from "./files.ts";
import { namedTuple, objectWith, pathOf, unreadable, type Models } from "./models.ts";

type Constant = NonNullable<ReturnType<Library["constants"]["get"]>>;

const addImportPath: Model = (run, call) => {
  const folder = pathOf(call.args.at(-1)?.value);
  if (folder !== undefined) run.program.addImportPath(absolute(run, folder));
  return none(call.at);
};

const importByName: Model = (run, call) => {
  const name = stringOf(given(call, "name", 0));
  if (name === undefined) return unreadable(call);
  const relative = name.replace(/^\.+/, "");
  if (relative === name) return importModule(run, name, call.at);
  const from = importModule(run, stringOf(given(call, "package", 1)) ?? "", call.at);
  return from.kind === "module"
    ? importRelative(run, from, name.length - relative.length, relative, call.at)
    : from;
};

const listModules =
  (recursive: boolean): Model =>
  (run, call) => {
    const { at } = call;
    const folders = itemsOf(given(call, "path", 0)).flatMap((item) => pathOf(item) ?? []);
    if (folders.length === 0) return unreadable(call);

    const below = (parent: ModuleValue, prefix: string): Value[] =>
      run.program.submodules(parent, at).flatMap((module) => {
        const name = prefix + module.name.replace(/.*\./, "");
        const isPackage = module.folders.length > 0;
        const info = namedTuple(
          run,
          [
            ["module_finder", none(at)],
            ["name", str(name, at)],
            ["ispkg", bool(isPackage, at)],
          ],
          at,
        );
        return [info, ...(recursive && isPackage ? below(module, `${name}.`) : [])];
      });
    const prefix = stringOf(given(call, "prefix", 1)) ?? "";
    return run.list(
      folders.flatMap((folder) => below(run.program.moduleAt(absolute(run, folder), at), prefix)),
      at,
    );
  };

export const modules: Models = {
  "sys.path.insert": addImportPath,
  "sys.path.append": addImportPath,
  "importlib.import_module": importByName,
  "builtins.__import__"(run, call) {
    const module = importByName(run, call);
    const top = stringOf(given(call, "name", 0))?.split(".")[0];
    return top === undefined || given(call, "fromlist", 3)
      ? module
      : importModule(run, top, call.at);
  },
  "importlib.util.spec_from_file_location"(run, call) {
    const path = pathOf(given(call, "location", 1));
    if (!path?.endsWith(".py")) return unreadable(call);
    const module = run.program.moduleAt(absolute(run, path), call.at);
    const loader = objectWith(
      { exec_module: (inner) => (variablesOf(inner, module), none(call.at)) },
      call.at,
    );
    return objectWith({ module, loader, name: given(call, "name", 0) ?? call }, call.at);
  },
  "importlib.util.module_from_spec"(_, call) {
    const [spec] = positionals(call);
    return (spec?.kind === "object" ? spec.attributes.module : undefined) ?? unreadable(call);
  },
  "importlib.resources.files"(run, call) {
    const anchor = call.args[0]?.value;
    const module = anchor?.kind === "str" ? importModule(run, anchor.value, call.at) : anchor;
    const [path] = module?.kind === "module" ? module.folders : [];
    return path === undefined ? unreadable(call) : { kind: "path", path, at: call.at };
  },
  "pkgutil.iter_modules": listModules(false),
  "pkgutil.walk_packages": listModules(true),
  "inspect.getmembers"(run, call) {
    const [module, test] = positionals(call);
    if (module?.kind !== "module") return unreadable(call);
    const members = run.list([], call.at);
    for (const [name, value] of variablesOf(run, module)) {
      const passes = !test || truthOf(invoke(run, test, [value], call.at));
      if (passes) members.items.push(run.sequence("tuple", [str(name, call.at), value], call.at));
      else if (passes === undefined) members.gap ??= unknownFrom(value, call.at);
    }
    return members;
  },
};

export const systemConstants: Record<string, Constant> = {
  "typing.TYPE_CHECKING": (_, at) => bool(false, at),
  "os.sep": (run, at) => str(separatorIn(run), at),
  "os.path.sep": (run, at) => str(separatorIn(run), at),
  "sys.modules": (_, at) => objectWith({ __getitem__: importByName, get: importByName }, at),
  "os.environ": (_, at) => environ(at),

  "sys.argv": (_, at) => unknown("it depends on how Python is started", at),
};
