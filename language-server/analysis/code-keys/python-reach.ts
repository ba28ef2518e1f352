/** The nodes for Python: what each piece, variable and whole module leads to. */
import { cachedBy, remembered, finished } from "../../../common/collections.ts";
import type { CodePart } from "../../../common/model/code-key.ts";
import type { Component } from "../dagster/model.ts";
import type { Repository } from "../dagster/repository.ts";
import type { Program } from "../evaluator/program.ts";
import { isSequence, type Value } from "../evaluator/values.ts";
import { textOf, type Place } from "../syntax/source.ts";
import type { Texts } from "../texts.ts";
import { Accesses } from "./accesses.ts";
import { keyOf, Reach, type Hash, type Reached } from "./digest.ts";
import { Effects, libraryOf } from "./effects.ts";
import { FileReach } from "./file-reach.ts";
import { onlyAsksForCaller, readsFrameVariables } from "./frames.ts";
import { isDagster, Modules, type Meaning, type Module, type Variable } from "./modules.ts";
import { readsGrouping, readsLabels } from "./labels.ts";
import { mentionsIn } from "./mentions.ts";
import { isOutside, outsideAttributes, readsEnvironment } from "./outside.ts";
import { isPauseDue } from "./pauses.ts";
import type { Piece } from "./pieces.ts";
import { ProjectFiles } from "./project-files.ts";
import { Resolvers } from "./resolvers.ts";
import { anyText, Templates, withoutHoles } from "./templates.ts";
import type { Use } from "./uses.ts";

export interface Loaded {
  program: Program;
  repository: Repository;
  components: Component[];
  /** The files that it imports, the first one first. */
  imported: string[];
}

/** What follows from the use of a name from outside the project. */
interface External {
  /** The statements that change its library's settings. */
  settings: Reach;
  isOutside: boolean;
  findsByName: boolean;
}

const hashOfPiece = (piece: Piece, hash: Hash): string => (piece.hash ??= hash(piece.form()));

// PLY builds a parser from the functions of its caller's module, and their docstrings are the grammar.
const readsOwnModule = /^builtins\.(globals|eval|exec|__doc__)\b|^ply\.(lex\.lex|yacc\.yacc)$/;
const getsFrame = /^sys\._getframe|^inspect\.(currentframe|stack)/;
const importsByName =
  /^(importlib\.import_module|builtins\.__import__|runpy\.run_module|pydoc\.locate|pkgutil\.resolve_name)$/;
const listsTables = /^(create_all|sorted_tables)$/;
const readsScopes = /^builtins\.(vars|locals)$/;
const byName = [readsOwnModule, getsFrame, importsByName, readsScopes, /^sys\.modules/];
// Values of these pass from one asset to the next, and their settings with them.
const pervasive = ["pandas", "numpy", "polars", "decimal", "os.chdir"];

export class PythonReach {
  readonly modules: Modules;
  readonly effects: Effects;
  readonly accesses: Accesses;
  readonly files: ProjectFiles;
  readonly other: FileReach;
  readonly hash: Hash;
  /** Whether any code asks Dagster for an asset's group or tags. */
  readsGrouping = false;
  /** The pieces that define an asset or a check. */
  readonly #bodies = new Set<Piece>();
  readonly #texts: Texts;
  readonly #program: Program;
  readonly #templates: Templates;
  readonly #resolvers: Resolvers;
  readonly #externals = new Map<string, External>();

  constructor(texts: Texts, program: Program) {
    const { root, tools } = program.surroundings;
    this.#texts = texts;
    this.#program = program;
    this.hash = (text) => tools.hexDigest("sha256", text).slice(0, 20);
    const files = (this.files = new ProjectFiles(texts, root));
    this.modules = new Modules(program, (name) =>
      files.named(name).map((each) => files.absolute(each)),
    );
    this.effects = new Effects(this.modules);
    this.#templates = new Templates(this.modules, files.relative);
    this.#resolvers = new Resolvers(this.modules);
    this.accesses = new Accesses(this.modules, files.relative);
    this.other = new FileReach(texts, files, this.hash, (path) =>
      this.whole(this.modules.at(path)),
    );
  }

  *prepare({ imported, components, repository }: Loaded): Generator<void> {
    yield* this.modules.load(imported);
    this.files.include([...this.modules.imported].flatMap(({ value }) => value.file ?? []));
    for (const { fn, call } of repository.assetDefinitions) {
      const piece = this.pieceAt(fn?.node ?? call.at);
      if (piece) this.#bodies.add(piece);
      if (isPauseDue()) yield;
    }
    for (const { attributes } of this.modules.turns.keys())
      this.readsGrouping ||= readsGrouping(attributes);
    yield* this.effects.find();
    yield* this.accesses.find();
    this.#resolvers.components = components;
    const documents = components.map(({ whole }) => textOf(whole)).join("\n");
    const words = new Set(documents.match(/\w+/g));
    this.files.setWritten(
      yield* this.accesses.written((name) => words.has(name)),
      repository.assetsByKey.keys(),
    );
  }

  /** What bears on every asset. */
  readonly settings = new Reach(() => ({
    next: pervasive.map((name) => this.#external(name).settings),
  }));

  pieceAt(at: Place): Piece | undefined {
    const { file } = at.source;
    return file.endsWith(".py") ? this.modules.at(file).file?.pieceAt(at) : undefined;
  }

  /** The code at a place, with all that may have called it and so decided its arguments. */
  around(at: Place): Reach[] {
    const piece = this.pieceAt(at);
    return piece ? [this.#withCallers(piece)] : [];
  }

  readonly #withCallers = remembered(
    (piece: Piece) =>
      new Reach(() => ({
        next: [piece, ...this.effects.callersOf(piece)].map((each) => this.piece(each)),
      })),
  );

  /** For a piece whose arguments may be anything. If it is a plain function, any code may have been handed it. */
  readonly piece = (piece: Piece): Reach =>
    piece.node.kind === "function" ? this.#function(piece) : this.called(piece);

  readonly #function = remembered((piece: Piece): Reach => {
    const more = this.other.accessed(this.accesses.given(piece));
    const isPlain = piece.node.kind === "function" && piece.node.decorators.length === 0;
    if (piece.docstring && isPlain) more.push(this.#docstring(piece));
    return more.length === 0
      ? this.called(piece)
      : new Reach(() => ({ next: [this.called(piece), ...more] }));
  });

  /** It may be a query or a prompt, which names files. */
  readonly #docstring = remembered(
    (piece: Piece) =>
      new Reach(() => {
        const text = piece.docstring?.kind === "str" ? piece.docstring.value : "";
        return {
          parts: [this.#partOf(piece, this.hash(text))],
          next: this.other.accessed(mentionsIn(text)),
        };
      }),
  );

  /** Without the files that depend on its arguments. Its caller has those. */
  readonly called = remembered((piece: Piece) => new Reach(() => this.#expand(piece)));

  readonly variable = (variable: Variable): Reach => {
    const { module, binders } = variable;
    // Nothing is known of what changes the variables of a script, or of a module that is found by name.
    if (!this.modules.imported.has(module)) return this.whole(module);
    if (binders.length > 1 || this.effects.mayChange(variable)) return this.#changing(variable);
    return binders[0] ? this.called(binders[0]) : this.flaw(module);
  };

  readonly #changing = remembered(
    (variable: Variable): Reach =>
      new Reach(() => {
        const { module, binders } = variable;
        const next = binders.map(this.called);
        for (const changed of [variable, this.modules.variable(module, "*")])
          for (const writer of this.effects.writersOf(changed)) {
            next.push(this.piece(writer));
            // The change may be made by a call in a label.
            if (this.#callsInLabel(writer)) next.push(this.#labels(writer));
          }
        next.push(this.flaw(module));
        const setters = this.effects.settersOf(variable);
        const order = new Set(setters.map((each) => hashOfPiece(each, this.hash)));
        return { salt: order.size > 1 ? `${variable.name} ${[...order].join()}` : undefined, next };
      }),
  );

  readonly whole = remembered(
    (module: Module): Reach =>
      new Reach(() => {
        const names = [...(module.file?.binders.keys() ?? []), "*"];
        const meanings = names.map((name) => this.modules.global(module, name));
        const inner = [...this.modules.submodules(module), ...this.modules.starred(module)];
        return {
          next: [
            ...(module.file?.pieces ?? []).map((each) => this.piece(each)),
            ...meanings.flatMap((meaning) => this.meant(meaning)),
            ...inner.map((each) => this.whole(each)),
            this.flaw(module),
          ],
        };
      }),
  );

  readonly #everything = new Reach(() => ({
    next: [...this.modules.imported].map((each) => this.whole(each)),
  }));

  /** With `isCalled`, the caller has the files that depend on the arguments. */
  meant(meaning: Meaning, isCalled = false, next: Reach[] = []): Reach[] {
    for (const variable of meaning.passed) next.push(this.variable(variable));
    for (const { variable, rest } of meaning.ends)
      for (const binder of isCalled && rest.length === 0 ? [] : variable.binders) {
        next.push(this.piece(binder));
        if (binder.docstring) next.push(this.#docstring(binder));
        // A factory may have made it.
        else if (binder.kind === "constant" && rest.includes("__doc__"))
          next.push(this.#everyLabel);
      }
    for (const module of meaning.modules) next.push(this.whole(module));
    for (const external of meaning.externals) next.push(this.#external(external).settings);
    return next;
  }

  valueOf({ module, name }: Variable): Value | undefined {
    return this.#program.modules.get(module.value.file ?? "")?.scope.variables.get(name);
  }

  /** Whether the values that a piece computes may depend on the environment, leaving out one call's callee. */
  dependsOnEnvironment(piece: Piece, but?: Place): boolean {
    const node = but ? new Reach(() => this.#environment(piece, but)) : this.#environmentOf(piece);
    return finished(keyOf(node, this.hash)).readsOutside;
  }

  readonly #environmentOf = remembered(
    (piece: Piece): Reach => new Reach(() => this.#environment(piece)),
  );

  #environment(piece: Piece, but?: Place): Reached {
    const meanings = this.modules.meaningsIn(piece).flatMap(({ use, meaning }) => {
      const isLeftOut = use.timing.when === "step" || (!!but && use.call?.start === but.start);
      return isLeftOut || this.#onlyNames(piece, use, meaning) ? [] : meaning;
    });
    const isDoubtful =
      !!this.#texts.current(piece.node.source.file)?.flaw ||
      meanings.some(({ externals }) =>
        externals.some((each) => readsEnvironment(each) && !each.endsWith("EnvVar")),
      );
    const setters = meanings
      .flatMap(({ ends }) => ends)
      .flatMap(({ variable }) => this.effects.settersOf(variable));
    return {
      readsOutside: isDoubtful || undefined,
      next: setters.map((each) => this.#environmentOf(each)),
    };
  }

  #expand(piece: Piece): Reached {
    const module = this.modules.holding(piece);
    const next = [this.flaw(module)];
    if (piece.kind === "import")
      return { parts: [this.#partOf(piece, hashOfPiece(piece, this.hash))], next };
    next.push(...this.other.accessed(this.accesses.fixed(piece)));
    let extra = this.effects.positionOf(piece);
    let readsOutside = piece.attributes.some(({ node }) => outsideAttributes.has(node));
    for (const { use, meaning } of this.modules.meaningsIn(piece)) {
      if (use.isInLabel) continue;
      const keys = this.#onlyNames(piece, use, meaning);
      if (keys !== undefined) extra += keys.join("");
      else {
        const isCalled = !!use.call && this.modules.turns.has(piece);
        this.meant(meaning, isCalled, next);
        if (
          use.call &&
          meaning.ends.some(({ variable }) => variable.binders.some(readsFrameVariables))
        )
          next.push(this.whole(module));
        if (use.path.some((name) => listsTables.test(name)))
          for (const { variable } of meaning.ends) next.push(this.#declaredOn(variable));
        for (const external of meaning.externals) {
          const { isOutside, findsByName } = this.#external(external);
          if (findsByName) next.push(...this.#foundByName(piece, use, external));
          readsOutside ||= isOutside && meaning.ends.length === 0;
        }
      }
    }
    if (piece.attributes.some(({ node }) => node === "__subclasses__")) next.push(this.#subclasses);
    if (readsLabels(piece.attributes)) next.push(this.#everyLabel);
    const hash = hashOfPiece(piece, this.hash);
    const part = this.#partOf(piece, extra ? this.hash(hash + extra) : hash);
    return { parts: [part], next, readsOutside: readsOutside || undefined };
  }

  #partOf(piece: Piece, hash: string): CodePart {
    const { source, start } =
      "name" in piece.node && piece.node.kind !== "attribute" ? piece.node.name : piece.node;
    return {
      file: this.files.relative(source.file),
      name: piece.name,
      kind: this.#bodies.has(piece) ? "body" : piece.kind,
      line: source.positionAt(start).line,
      hash,
    };
  }

  #callsInLabel(piece: Piece): boolean {
    return (
      piece.labels.length > 0 &&
      this.modules
        .meaningsIn(piece)
        .some(({ use, meaning: { ends } }) => use.isInLabel && use.call && ends.length > 0)
    );
  }

  /** The labels in a piece, with all that they name. */
  readonly #labels = remembered(
    (piece: Piece) =>
      new Reach(() => {
        if (piece.labels.length === 0) return {};
        const part = this.#partOf(piece, this.hash(piece.form(true)));
        const meanings = this.modules.meaningsIn(piece).filter(({ use }) => use.isInLabel);
        return { parts: [part], next: meanings.flatMap(({ meaning }) => this.meant(meaning)) };
      }),
  );

  readonly #everyLabel = new Reach(() => ({
    next: [...this.modules.turns.keys()].map(this.#labels),
  }));

  /** Set if the use runs none of what it names, as in `deps=[orders]`. It gives the keys that are read. */
  #onlyNames(piece: Piece, use: Use, { ends, modules }: Meaning): string[] | undefined {
    const { isRun, timing, isGuess, call } = use;
    const isForDagster = (): boolean =>
      typeof isRun === "object" && isDagster(this.modules.meaningOf(piece, isRun.callee));
    if (isGuess && ends.length === 0) return [];
    // A loader takes the definitions of a module, and each of those has its own key.
    if (modules.length > 0) return isForDagster() ? [] : undefined;
    if (ends.length === 0 || (call && ends.some(({ rest }) => rest.length === 0))) return undefined;
    const keys: string[] = [];
    for (const { variable, rest } of ends) {
      const value = this.valueOf(variable);
      if (!value || (value.kind !== "assets" && !holdsAssets(value))) return undefined;
      if (value.kind === "assets" && /^(keys?|asset_key|to_source_assets?)$/.test(rest[0] ?? ""))
        keys.push(...value.specs.map(({ key }) => key.key));
      else if (rest.length > 0) return undefined;
      else if (!isGuess && timing.when !== "import" && (timing.when === "step" || !isForDagster()))
        return undefined;
    }
    return keys;
  }

  /** What is looked up by a name that is computed. */
  #foundByName(piece: Piece, { call }: Use, name: string): Reach[] {
    const own = this.modules.holding(piece);
    const readsScope =
      readsScopes.test(name) && call?.args.length === 0 && piece.node.kind !== "function";
    if (readsOwnModule.test(name) || readsScope) return [this.whole(own)];
    if (getsFrame.test(name)) return onlyAsksForCaller(piece) ? [] : [this.whole(own)];
    if (name.startsWith("sys.modules"))
      return piece.uses.some(({ root }) => root.id === "__name__")
        ? [this.whole(own)]
        : [this.#everything];
    if (!importsByName.test(name)) return [];
    // The key of each component has the code that its own document names.
    if (this.#resolvers.namesOnlyFromDocuments(piece, call?.args[0]?.value)) return [];
    return this.#templates.of(piece, call?.args[0]?.value).flatMap((template) => {
      const [known = "", unknown] = withoutHoles(template).split(anyText);
      const dotted = unknown === undefined ? known : known.replace(/(?<=[^.])\.\w*$|\w+$/, "");
      if (dotted === "") return this.#everyFile;
      const meaning = this.modules.dotted(own, dotted);
      return dotted.startsWith(".") && meaning.modules.length === 0
        ? this.#everyFile
        : this.meant(meaning);
    });
  }

  readonly #everyFile = new Reach(() => ({
    next: this.files
      .all()
      .flatMap((file) =>
        file.endsWith(".py") ? this.whole(this.modules.at(this.files.absolute(file))) : [],
      ),
  }));

  /** SQLAlchemy notes each table and model on the base or the metadata that it is declared with. */
  readonly #declaredOn = remembered(
    (base: Variable) =>
      new Reach(() => {
        const holders = new Set(base.binders);
        for (const piece of this.modules.turns.keys())
          for (const {
            use: { timing },
            meaning: { ends },
          } of this.modules.meaningsIn(piece)) {
            const isDeclared =
              timing.when === "import" &&
              (piece.node.kind === "class" || ends.some(({ variable }) => variable === base));
            if (
              isDeclared &&
              ends.some(({ variable }) => variable.binders.some((each) => holders.has(each)))
            )
              holders.add(piece);
          }
        return { next: [...holders].map(this.piece) };
      }),
  );

  readonly #subclasses = new Reach(() => ({
    next: [...this.modules.turns.keys()].flatMap((piece) =>
      piece.node.kind === "class" && piece.node.bases.length > 0 ? this.piece(piece) : [],
    ),
  }));

  #external(name: string): External {
    let external = this.#externals.get(name);
    if (external) return external;
    external = {
      settings: new Reach(() => ({
        next: this.effects.writersOf(libraryOf(name)).map(this.piece),
      })),
      isOutside: isOutside(name),
      findsByName: byName.some((pattern) => pattern.test(name)),
    };
    this.#externals.set(name, external);
    return external;
  }

  /** The last good syntax stands in for a broken file, which must not look unchanged. */
  readonly flaw = remembered(
    ({ value: { file: path } }: Module) =>
      new Reach(() => {
        if (path === undefined) return {};
        this.other.read.add(path);
        const flaw = this.#texts.current(path)?.flaw;
        if (!flaw) return {};
        const { source, start } = flaw.at;
        const hash = this.other.digestOf(path)?.hash ?? "";
        const kind = source.text.length > 0 && flaw.at.end === 0 ? "module" : "broken";
        return {
          parts: [
            {
              file: this.files.relative(path),
              name: "",
              kind,
              line: source.positionAt(start).line,
              hash,
            },
          ],
        };
      }),
  );
}

const holdsAssets = cachedBy((value: Value): boolean => {
  if (isSequence(value))
    return (
      value.items.length > 0 && !value.gap && value.items.every(({ kind }) => kind === "assets")
    );
  if (value.kind === "dict")
    return (
      value.entries.size > 0 &&
      !value.gap &&
      [...value.entries.values()].every((each) => each.value.kind === "assets")
    );
  return false;
});
