/** The modules of one code location: finds them, evaluates each once, and forgets what edits outdate. */
import { addTo } from "../../../common/collections.ts";
import type { FileSystem } from "../../../common/project/file-system.ts";
import {
  baseName,
  childPath,
  isInside,
  parentPath,
  partsBelow,
} from "../../../common/project/paths.ts";
import type { RenderJinja } from "../jinja/engine.ts";
import type { Place, Source } from "../syntax/source.ts";
import type { ParsedFile } from "../syntax/tree.ts";
import { Evaluator, type Library } from "./evaluator.ts";
import { limits } from "./limits.ts";
import { Scope } from "./scope.ts";
import { executeModule } from "./statements.ts";
import { Unit, type LoadedModule } from "./unit.ts";
import { str, unknown, type ModuleValue } from "./values.ts";

export interface SourceFiles {
  list: FileSystem["list"];
  isLoop(folder: string): boolean;
  source(file: string): Source | undefined;
  parsed(file: string): ParsedFile | undefined;
}

export interface Surroundings {
  /** The current directory. */
  root: string;
  importPaths: string[];
  /** Other source folders of the repository, which an editable install may put on the path. */
  siblingPaths: () => string[];
  environment: ReadonlyMap<string, string>;
  tools: Tools;
}

/** What only Node can provide. */
export interface Tools {
  parseDotenv: (text: string) => Record<string, string | undefined>;
  hexDigest: (algorithm: string, text: string) => string;
  renderJinja: RenderJinja;
}

export class Program {
  readonly sourceFiles: SourceFiles;
  readonly library: Library;
  readonly surroundings: Surroundings;
  /** By file. */
  readonly modules = new Map<string, LoadedModule>();
  /** The code may change its own environment. */
  readonly environment: Map<string, string>;
  /** While set, no module may change another: a test that is looked at must not alter the graph. */
  sealed = false;
  readonly #found = new Map<string, ModuleValue | undefined>();
  readonly #submodules = new Map<string, ModuleValue[]>();
  readonly #addedPaths = new Set<string>();
  #serial = 0;
  #importDepth = 0;

  constructor(sourceFiles: SourceFiles, library: Library, surroundings: Surroundings) {
    this.sourceFiles = sourceFiles;
    this.library = library;
    this.surroundings = surroundings;
    this.environment = new Map(surroundings.environment);
  }

  nextSerial(): number {
    return ++this.#serial;
  }

  /** For `sys.path.insert`. */
  addImportPath(folder: string): void {
    if (this.#addedPaths.has(folder)) return;
    this.#addedPaths.add(folder);
    for (const [name, module] of this.#found) if (!module?.file) this.#found.delete(name);
  }

  /** The project's module of this dotted name, if it has one. */
  find(name: string, at: Place): ModuleValue | undefined {
    if (!this.#found.has(name)) this.#found.set(name, this.#search(name, at));
    return this.#found.get(name);
  }

  submodule(parent: ModuleValue, name: string, at: Place): ModuleValue | undefined {
    return this.#moduleIn(parent.folders, parent.name === "" ? name : `${parent.name}.${name}`, at);
  }

  /** What `pkgutil.iter_modules` finds in a package's folders. */
  submodules(parent: ModuleValue, at: Place): ModuleValue[] {
    if (parent.folders.length === 0) return [];
    const id = parent.folders.join("\n");
    const cached = this.#submodules.get(id);
    if (cached) return cached;
    const names = parent.folders
      .flatMap((folder) =>
        [...(this.sourceFiles.list(folder) ?? [])].filter(
          ([name, kind]) => kind === "file" || !this.sourceFiles.isLoop(childPath(folder, name)),
        ),
      )
      .filter(([name, kind]) => kind === "folder" || name.endsWith(".py"))
      .map(([name]) => name.replace(/\.py$/, ""))
      .filter((name) => name !== "__init__" && !name.includes("."));
    const found = [...new Set(names)]
      .flatMap((name) => this.submodule(parent, name, at) ?? [])
      .filter(({ file }) => file !== undefined);
    this.#submodules.set(id, found);
    return found;
  }

  /** The module that a file or folder is, whether or not it can be imported by name. */
  moduleAt(path: string, at: Place): ModuleValue {
    const isPackage = baseName(path) === "__init__.py" || !path.endsWith(".py");
    const stem = baseName(path) === "__init__.py" ? parentPath(path) : path.replace(/\.py$/, "");
    const [top = parentPath(stem)] = this.surroundings.importPaths
      .filter((folder) => folder !== stem && isInside(folder, stem))
      .toSorted((a, b) => b.length - a.length);
    const name = partsBelow(top, stem).join(".");
    if (!isPackage) return { kind: "module", name, file: path, folders: [], at };
    const hasInit = this.sourceFiles.list(stem)?.has("__init__.py");
    return {
      kind: "module",
      name,
      file: hasInit ? childPath(stem, "__init__.py") : undefined,
      folders: [stem],
      at,
    };
  }

  /** Evaluates the module unless that has begun already. */
  load(module: ModuleValue, importer?: Unit): LoadedModule | undefined {
    const { file } = module;
    if (file === undefined) return undefined;
    importer?.imports.set(file, module);
    const cached = this.modules.get(file);
    if (cached) return cached;
    const parsed = this.sourceFiles.parsed(file);
    if (!parsed) return undefined;

    const run = new Evaluator(this, new Unit());
    const scope = new Scope({ value: module, parsed }, run.epoch);
    const loaded = { unit: run.unit, scope };
    const top = { source: parsed.source, start: 0, end: 0 };
    scope.variables.set("__name__", str(module.name, top)).set("__file__", str(file, top));
    run.unit.files.add(file);
    this.modules.set(file, loaded);
    if (parsed.flaw) run.unit.gaps.push(unknown(parsed.flaw.reason, parsed.flaw.at));
    if (this.#importDepth >= limits.importDepth) {
      run.unit.gaps.push(unknown("imports are nested too deeply", top));
      return loaded;
    }
    this.#importDepth++;
    try {
      executeModule(run, scope, parsed.body);
    } finally {
      this.#importDepth--;
    }
    return loaded;
  }

  /** All that a unit imports, however indirectly. Those that an edit has dropped are loaded again. */
  importedBy(top: Unit): Map<string, LoadedModule> {
    const imported = new Map<string, LoadedModule>();
    const importers = [top];
    for (const importer of importers) {
      for (const [file, module] of importer.imports) {
        const loaded = imported.has(file) ? undefined : this.load(module);
        if (!loaded) continue;
        imported.set(file, loaded);
        importers.push(loaded.unit);
      }
    }
    return imported;
  }

  /** Drops the modules that depend on these files, and says whether there were any. */
  forget(files: ReadonlySet<string>): boolean {
    const users = new Map<Unit, Unit[]>();
    const outdated = new Set<Unit>();
    for (const { unit } of this.modules.values()) {
      for (const file of unit.files) if (files.has(file)) outdated.add(unit);
      for (const used of unit.uses) addTo(users, used, unit);
    }
    for (const unit of outdated) {
      unit.stale = true;
      for (const user of users.get(unit) ?? []) outdated.add(user);
    }
    for (const [file, { unit }] of this.modules) if (unit.stale) this.modules.delete(file);
    return outdated.size > 0;
  }

  #search(name: string, at: Place): ModuleValue | undefined {
    const dot = name.lastIndexOf(".");
    if (dot >= 0) {
      const parent = this.find(name.slice(0, dot), at);
      return parent && this.#moduleIn(parent.folders, name, at);
    }
    if (this.library.packages.includes(name)) return undefined;
    const { importPaths, siblingPaths } = this.surroundings;
    const near = this.#moduleIn([...this.#addedPaths, ...importPaths], name, at);
    if (near?.file) return near;
    // What is left of a package that has moved must not hide it.
    const filled = siblingPaths().filter((folder) => {
      const listing =
        this.sourceFiles.list(folder)?.has(name) && this.sourceFiles.list(childPath(folder, name));
      return listing && [...listing.keys()].some((entry) => !entry.startsWith("__"));
    });
    const sibling = this.#moduleIn(
      [...filled, ...siblingPaths().filter((each) => !filled.includes(each))],
      name,
      at,
    );
    // Only a package can be installed. A sibling's loose script is not on the path.
    const isInstalled =
      sibling?.folders.length &&
      (sibling.file ?? baseName(parentPath(sibling.folders[0] ?? "")) === "src");
    if (!isInstalled) return near;
    return near && !sibling.file
      ? { ...near, folders: [...near.folders, ...sibling.folders] }
      : sibling;
  }

  #moduleIn(folders: string[], name: string, at: Place): ModuleValue | undefined {
    const last = name.slice(name.lastIndexOf(".") + 1);
    const namespace: string[] = [];
    for (const folder of folders) {
      const listing = this.sourceFiles.list(folder);
      const inner = listing?.get(last) === "folder" ? childPath(folder, last) : undefined;
      if (inner && this.sourceFiles.list(inner)?.has("__init__.py")) {
        return {
          kind: "module",
          name,
          file: childPath(inner, "__init__.py"),
          folders: [inner],
          at,
        };
      }
      if (listing?.has(`${last}.py`)) {
        return { kind: "module", name, file: childPath(folder, `${last}.py`), folders: [], at };
      }
      if (inner) namespace.push(inner);
    }
    return namespace.length > 0 ? { kind: "module", name, folders: namespace, at } : undefined;
  }
}
