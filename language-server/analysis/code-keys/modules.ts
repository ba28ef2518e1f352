/** What each name means across a location's modules. It goes by syntax, and takes both arms of any branch. */
import { cachedBy, remembered } from "../../../common/collections.ts";
import { baseName, parentPath } from "../../../common/project/paths.ts";
import type { Program } from "../evaluator/program.ts";
import type { ModuleValue } from "../evaluator/values.ts";
import { Source, type Place } from "../syntax/source.ts";
import type { Occurrence } from "../syntax/scopes.ts";
import type { Expression, StatementOf } from "../syntax/tree.ts";
import { pythonFile, type Import, type Piece, type PythonFile } from "./pieces.ts";
import { chainOf, type Chain, type Use } from "./uses.ts";

export interface Module {
  value: ModuleValue;
  /** Absent for a folder with no `__init__.py`. */
  file?: PythonFile;
  id: number;
  variables: Map<string, Variable>;
  /** By dotted name. */
  meanings: Map<string, Meaning>;
}

/** The variable `*` stands for any of its module's. */
export interface Variable {
  module: Module;
  name: string;
  binders: Piece[];
}

export interface Meaning {
  /** Each variable on the way, imported names included. */
  passed: Variable[];
  /** Where it ends, with the attributes that are then read. */
  ends: { variable: Variable; rest: string[] }[];
  modules: Module[];
  /** Dotted names from outside the project. */
  externals: string[];
}

const nowhere: Place = { source: new Source("", ""), start: 0, end: 0 };

export class Modules {
  /** Those that the location may import, whether as it loads or as a step runs. */
  readonly imported = new Set<Module>();
  /** Their pieces, each with its turn in the order that Python would run them. */
  readonly turns = new Map<Piece, number>();
  /** From this turn on, pieces belong to modules that only a function imports. */
  firstLateTurn = 0;
  readonly #program: Program;
  readonly #filesNamed: (name: string) => string[];
  #latest: Module | undefined;
  readonly #byPath = new Map<string, Module>();

  constructor(program: Program, filesNamed: (name: string) => string[]) {
    this.#program = program;
    this.#filesNamed = filesNamed;
  }

  *load(files: Iterable<string>): Generator<void> {
    const late: Module[] = [];
    for (const file of files) yield* this.#enter(this.at(file), late);
    this.firstLateTurn = this.turns.size;
    for (const module of late) yield* this.#enter(module, late);
  }

  at(path: string): Module {
    const known = this.#byPath.get(path);
    if (known) return known;
    const loaded = this.#program.modules.get(path)?.scope.module.value;
    return this.#of(loaded ?? this.#program.moduleAt(path, nowhere));
  }

  holding({ file }: Piece): Module {
    // Most questions are about the same file as the last.
    if (this.#latest?.file !== file) this.#latest = this.at(file.parsed.source.file);
    return this.#latest;
  }

  submodules({ value }: Module): Module[] {
    return this.#program.submodules(value, nowhere).map((each) => this.#of(each));
  }

  /** The modules whose names an `import *` brings into this one. */
  starred(module: Module): Module[] {
    return this.#stars(module).flatMap(({ source }) => source ?? []);
  }

  variable(module: Module, name: string): Variable {
    let variable = module.variables.get(name);
    if (variable) return variable;
    variable = { module, name, binders: module.file?.binders.get(name) ?? [] };
    module.variables.set(name, variable);
    const stars = this.#providers(module, name).map(({ piece }) => piece);
    if (stars.length > 0)
      variable.binders = [...variable.binders, ...stars].sort(
        (a, b) => a.node.start - b.node.start,
      );
    return variable;
  }

  /** Nothing unless the expression is a name, or attributes of one. */
  meaningOf(piece: Piece, node: Expression): Meaning | undefined {
    const chain = chainOf(node);
    return chain && this.resolve(piece, chain);
  }

  /** What each of its uses means, in order. */
  readonly meaningsIn = remembered((piece: Piece): { use: Use; meaning: Meaning }[] =>
    piece.uses.map((use) => ({ use, meaning: this.resolve(piece, use) })),
  );

  resolve(piece: Piece, { root, path }: Chain): Meaning {
    const module = this.holding(piece);
    const scope = piece.file.scopeOf(root);
    if (!scope) return this.global(module, root.id, path);
    const meaning = newMeaning();
    this.#followImports(module, piece.file.bindingsOf(root), root.id, path, meaning, new Set());
    if (scope.node?.kind === "class" && module.file?.binders.has(root.id))
      this.#lookUp(module, [root.id, ...path], false, meaning, new Set());
    return meaning;
  }

  global(module: Module, name: string, path: string[] = []): Meaning {
    const known = module.meanings;
    const id = path.length === 0 ? name : `${name}.${path.join(".")}`;
    let meaning = known.get(id);
    if (meaning) return meaning;
    known.set(id, (meaning = newMeaning()));
    this.#lookUp(module, [name, ...path], false, meaning, new Set());
    return meaning;
  }

  /** What a dotted name means as text, as in `import_module` or a `defs.yaml`. */
  dotted(from: Module, name: string): Meaning {
    const level = name.search(/[^.]|$/);
    const [first = "", ...rest] = name.slice(level).split(".");
    const meaning = newMeaning();
    const top = this.#source(from, { level, module: level > 0 ? "" : first });
    if (top) this.#lookUp(top, level > 0 ? [first, ...rest] : rest, true, meaning, new Set());
    return meaning;
  }

  #of(value: ModuleValue): Module {
    const path = value.file ?? value.folders.join("\n");
    let module = this.#byPath.get(path);
    if (module) return module;
    const parsed =
      value.file === undefined ? undefined : this.#program.sourceFiles.parsed(value.file);
    module = {
      value,
      file: parsed && pythonFile(parsed),
      id: this.#byPath.size,
      variables: new Map(),
      meanings: new Map(),
    };
    this.#byPath.set(path, module);
    return module;
  }

  *#enter(first: Module, late: Module[]): Generator<void> {
    // A chain of imports may be longer than the call stack.
    const pending: (Module | Piece)[] = [first];
    for (let next = pending.pop(); next; next = pending.pop()) {
      if ("node" in next) {
        this.turns.set(next, this.turns.size);
        continue;
      }
      if (this.imported.has(next)) continue;
      this.imported.add(next);
      const steps: (Module | Piece)[] = [];
      let previous: Piece | undefined;
      for (const piece of next.file?.pieces ?? []) {
        for (const { node, timing } of piece.node === previous?.node ? [] : piece.imports)
          (timing.when === "import" ? steps : late).push(...this.#loadedBy(next, node));
        steps.push((previous = piece));
      }
      for (const step of steps.reverse()) pending.push(step);
      yield;
    }
  }

  #loadedBy(from: Module, node: StatementOf<"import" | "from">): Module[] {
    if (node.kind === "import")
      return node.names.flatMap(({ name }) => this.#along(from, { level: 0, module: name.id }));
    const source = this.#source(from, node);
    const members =
      source?.value.folders.length && node.names !== "*"
        ? node.names.flatMap(({ name }) => this.#below(source, name.id) ?? [])
        : [];
    return [...this.#along(from, node), ...members];
  }

  /** Each package on the way runs too. */
  #along(from: Module, { level, module }: Import): Module[] {
    const loaded: Module[] = [];
    let name = "";
    for (const part of module.split(".")) {
      if (!part) continue;
      name = name ? `${name}.${part}` : part;
      const source = this.#source(from, { level, module: name });
      if (source) loaded.push(source);
    }
    return loaded;
  }

  #source(from: Module, { level, module: name }: Import): Module | undefined {
    const program = this.#program;
    if (level === 0) {
      const found = program.find(name, nowhere);
      return found ? this.#of(found) : this.#onChangedPath(from, name);
    }
    let folder = from.value.folders[0] ?? parentPath(from.value.file ?? "");
    for (let up = 1; up < level; up++) folder = parentPath(folder);
    return this.#below(this.at(folder), name);
  }

  #below(top: Module, dotted: string): Module | undefined {
    let value: ModuleValue | undefined = top.value;
    for (const part of dotted.split(".").filter(Boolean))
      value &&= this.#program.submodule(value, part, nowhere);
    return value && this.#of(value);
  }

  /** A script finds its neighbours, and a function may add any folder to `sys.path`. */
  #onChangedPath(from: Module, name: string): Module | undefined {
    const { file } = from.value;
    if (file === undefined || !from.file) return undefined;
    if (this.imported.has(from) && !changesPath(from.file)) return undefined;
    const [top = ""] = name.split(".");
    if (this.#program.library.packages.includes(top)) return undefined;
    const anywhere = changesPath(from.file) ? this.#filesNamed(`${top}.py`) : [];
    const packages = (changesPath(from.file) ? this.#filesNamed("__init__.py") : [])
      .map(parentPath)
      .filter((folder) => baseName(folder) === top);
    const folders = [...(this.imported.has(from) ? [] : [file]), ...anywhere, ...packages];
    return folders
      .map((each) => this.#below(this.at(parentPath(each)), name))
      .find((each) => each?.file);
  }

  readonly #stars = remembered((module: Module) =>
    (module.file?.stars ?? []).map(({ piece, node }) => ({
      piece,
      name: node.module,
      source: this.#source(module, node),
    })),
  );

  #providers(module: Module, name: string): { piece: Piece; source?: Module }[] {
    if (!module.file?.stars.length) return [];
    const provides = (first: Module): boolean => {
      const sources = new Set([first]);
      for (const source of sources) {
        if (source.file?.binders.has(name) || source.file?.parsed.flaw) return true;
        if (source.value.folders.length > 0 && this.#below(source, name)) return true;
        for (const inner of this.starred(source)) sources.add(inner);
      }
      return false;
    };
    return this.#stars(module).filter(({ source }) => source && provides(source));
  }

  #followImports(
    module: Module,
    bindings: Occurrence[],
    name: string,
    rest: string[],
    into: Meaning,
    seen: Set<string>,
  ): void {
    for (const { binder } of bindings) {
      if (binder?.kind !== "import" && binder?.kind !== "from") continue;
      for (const each of module.file?.importsAs(binder, name) ?? []) {
        const names = each.member === undefined ? rest : [each.member, ...rest];
        const source = this.#source(module, each);
        if (source) this.#lookUp(source, names, true, into, seen);
        else into.externals.push([".".repeat(each.level) + each.module, ...names].join("."));
      }
    }
  }

  #lookUp(
    module: Module,
    names: string[],
    isAttribute: boolean,
    into: Meaning,
    seen: Set<string>,
  ): void {
    const name = names[0];
    const rest = names.slice(1);
    if (name === undefined || (isAttribute && name === "__dict__")) {
      into.modules.push(module);
      return;
    }
    const inner =
      isAttribute && module.value.folders.length > 0 ? this.#below(module, name) : undefined;
    // Only an import leads back to a name, and that makes it an attribute.
    if (isAttribute && seen.size === seen.add(`${module.id} ${names.join(".")}`).size) return;
    if (inner) this.#lookUp(inner, rest, true, into, seen);
    const { file } = module;
    if (!file) {
      // An installed package wins over a plain folder of the same name.
      if (!inner) into.externals.push([module.value.name, ...names].join("."));
      return;
    }
    const variable = this.variable(module, name);
    const bindings = file.globalBindings(name);
    const providers = this.#providers(module, name);
    const isBound = bindings.length + providers.length > 0;
    if (inner && !isBound) return;
    into.passed.push(variable);
    this.#followImports(module, bindings, name, rest, into, seen);
    for (const { source } of providers) if (source) this.#lookUp(source, names, true, into, seen);
    // Which of several wins depends on what each exports.
    for (const { source } of variable.binders.length > 1 ? providers : [])
      if (source) into.passed.push(this.variable(source, "__all__"));
    if (bindings.some(({ binder }) => binder?.kind !== "import" && binder?.kind !== "from"))
      into.ends.push({ variable, rest });
    if (isBound) return;
    if (isAttribute) {
      into.ends.push({ variable, rest });
      into.passed.push(this.variable(module, "__getattr__"));
    }
    const libraries = this.#stars(module).flatMap((star) => (star.source ? [] : star.name));
    for (const library of isAttribute ? libraries : ["builtins", ...libraries])
      into.externals.push([library, ...names].join("."));
  }
}

const newMeaning = (): Meaning => ({ passed: [], ends: [], modules: [], externals: [] });

const changesPath = cachedBy(({ parsed }: PythonFile) => parsed.source.text.includes("sys.path"));

export const isDagster = (meaning: Meaning | undefined): boolean =>
  !!meaning &&
  meaning.ends.length === 0 &&
  meaning.externals.some((name) => name.startsWith("dagster"));
