/** The environment, and importing by name. */
import { invoke } from "../evaluator/calls.ts";
import { truthOf } from "../evaluator/comparison.ts";
import type { Evaluator, Library } from "../evaluator/evaluator.ts";
import { importModule, importRelative, variablesOf } from "../evaluator/imports.ts";
import { argumentOf, given, itemsOf, positionals, stringOf } from "../evaluator/read.ts";
import { bool, none, str, unknown } from "../evaluator/values.ts";
import type { Call, Model, ModuleValue, Value } from "../evaluator/values.ts";
import { absolute } from "./files.ts";
import { namedTuple, objectWith, pathOf, unreadable, type Models } from "./models.ts";

type Constant = NonNullable<ReturnType<Library["constants"]["get"]>>;

/** A model that takes a variable's name, and gets its value if it is set. */
const onVariable =
  (compute: (run: Evaluator, name: string, value: Value | undefined, call: Call) => Value): Model =>
  (run, call) => {
    const name = stringOf(given(call, "key", 0));
    if (name === undefined) return unreadable(call);
    const value = run.program.environment.get(name);
    return compute(run, name, value === undefined ? undefined : str(value, call.at), call);
  };

const getVariable = onVariable(
  (_, __, value, call) => value ?? argumentOf(call, "default", 1)?.value ?? none(call.at),
);

const setVariable = onVariable((run, name, _, call) => {
  const text = stringOf(call.args[1]?.value);
  run.unit.changesOthers = true;
  if (text !== undefined && !run.program.sealed && !run.doubt)
    run.program.environment.set(name, text);
  return call.args[1]?.value ?? none(call.at);
});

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

export const system: Models = {
  "os.getenv": getVariable,
  "sys.path.insert": addImportPath,
  "sys.path.append": addImportPath,
  "importlib.import_module": importByName,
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
    const members = [...variablesOf(run, module)].filter(
      ([, value]) => !test || truthOf(invoke(run, test, [value], call.at)),
    );
    return run.list(
      members.map(([name, value]) => run.sequence("tuple", [str(name, call.at), value], call.at)),
      call.at,
    );
  },
};

export const systemConstants: Record<string, Constant> = {
  "typing.TYPE_CHECKING": (_, at) => bool(false, at),
  "os.sep": (_, at) => str("/", at),
  "sys.modules": (_, at) => objectWith({ __getitem__: importByName, get: importByName }, at),
  "os.environ": (_, at) =>
    objectWith(
      {
        get: getVariable,
        __setitem__: setVariable,
        setdefault: onVariable((run, __, value, call) => value ?? setVariable(run, call)),
        __contains__: onVariable((_run, __, value, call) => bool(value !== undefined, call.at)),
        __getitem__: onVariable(
          (run, name, value, call) =>
            value ?? run.fail("KeyError", `the variable ${name} is not set`, call.at),
        ),
      },
      at,
    ),
  "sys.argv": (_, at) => unknown("it depends on how Python is started", at),
};
