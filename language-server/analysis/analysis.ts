/** All that is known about one code location. It is worked out on demand, and kept until an edit. */
import { finished } from "../../common/collections.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import { codeKeysOf, type ReadCodeKeys } from "./code-keys/keys.ts";
import { definitionsOf } from "./dagster/definitions.ts";
import { loadLocation } from "./dagster/entry.ts";
import type { Component } from "./dagster/model.ts";
import type { Repository } from "./dagster/repository.ts";
import { resolveRepository } from "./dagster/resolve.ts";
import { newCall } from "./evaluator/calls.ts";
import { Evaluator } from "./evaluator/evaluator.ts";
import { evaluate } from "./evaluator/expressions.ts";
import { traceFunction } from "./evaluator/functions.ts";
import { Program, type Surroundings } from "./evaluator/program.ts";
import { Scope } from "./evaluator/scope.ts";
import { withinLimits } from "./evaluator/statements.ts";
import { Unit, type LoadedModule, type Trace } from "./evaluator/unit.ts";
import { none, type FunctionValue, type Value } from "./evaluator/values.ts";
import { library } from "./library.ts";
import { readingOf, type Reading } from "./reading.ts";
import { Source, type Place } from "./syntax/source.ts";
import type { Expression } from "./syntax/tree.ts";
import type { Texts } from "./texts.ts";

interface Assembly {
  unit: Unit;
  imported: Map<string, LoadedModule>;
  repository: Repository;
}

export class Analysis {
  readonly location: CodeLocation;
  readonly #texts: Texts;
  readonly #completeGraph: (reading: Reading) => Graph;
  readonly #surroundings: Surroundings;
  #program: Program;
  #assembly: Assembly | undefined;
  /** The units that had changed others' values when the location was last put together. */
  #changers: Unit[] = [];
  #graph: Graph | undefined;
  #keys: { assembly: Assembly; version: number; keys: ReadCodeKeys } | undefined;
  #traces = new WeakMap<FunctionValue, Trace>();

  constructor(
    texts: Texts,
    location: CodeLocation,
    surroundings: Surroundings,
    completeGraph: (reading: Reading) => Graph = ({ graph }) => graph,
  ) {
    this.#completeGraph = completeGraph;
    this.location = location;
    this.#texts = texts;
    this.#surroundings = surroundings;
    this.#program = new Program(texts, library, surroundings);
  }

  get environment(): ReadonlyMap<string, string> {
    return this.#program.environment;
  }

  get repository(): Repository {
    return this.#assembled().repository;
  }

  /** What ran outside any module: `@definitions` functions and components. */
  get assemblyUnit(): Unit {
    return this.#assembled().unit;
  }

  /** Each document of each `defs.yaml`, inner folders last. */
  get components(): Component[] {
    const { unit, imported } = this.#assembled();
    const units = [unit, ...[...imported.values()].map((each) => each.unit)];
    return units.flatMap(({ definitions }) =>
      definitions.filter((each) => each.kind === "component"),
    );
  }

  /** Read from source, and completed by the application. */
  get graph(): Graph {
    return (this.#graph ??= this.#completeGraph(readingOf(this, this.#texts)));
  }

  /** What each asset's code is just now, unsaved text included. Nothing is hashed until this is asked. */
  codeKeys(): ReadCodeKeys {
    return finished(this.findCodeKeys());
  }

  /** The same, with pauses. It must be given up at an edit. */
  *findCodeKeys(): Generator<void, ReadCodeKeys> {
    const assembly = this.#assembled();
    const { version } = this.#texts;
    if (this.#keys?.assembly === assembly && this.#keys.version === version) return this.#keys.keys;
    const keys = yield* codeKeysOf(this.#texts, {
      program: this.#program,
      repository: assembly.repository,
      components: this.components,
      imported: [...assembly.imported.keys()],
    });
    this.#keys = { assembly, version, keys };
    return keys;
  }

  /** The modules that have been evaluated, by file. */
  modules(): ReadonlyMap<string, LoadedModule> {
    this.#assembled();
    return this.#program.modules;
  }

  /** Whether loading the location imports this file. */
  imports(file: string): boolean {
    return this.#assembled().imported.has(file);
  }

  /** Whether loading the location imports this file, or reads it as a table, a component or a model. */
  reads(file: string): boolean {
    const { unit, imported } = this.#assembled();
    return unit.files.has(file) || [...imported.values()].some((each) => each.unit.files.has(file));
  }

  /** Any Python file, whether or not the location imports it. */
  module(file: string): LoadedModule | undefined {
    return (
      this.modules().get(file) ?? this.#program.load(this.#program.moduleAt(file, startOf(file)))
    );
  }

  /** The file's top-level functions and methods, and the functions of the definitions made in it. */
  functionsIn(file: string): FunctionValue[] {
    const loaded = this.module(file);
    if (!loaded) return [];
    const variables = [...loaded.scope.variables.values()];
    const members = variables.flatMap((value) =>
      value.kind === "class" ? [...value.members.values()] : [],
    );
    const isOwn = (value: Value | undefined): value is FunctionValue =>
      value?.kind === "function" && value.node.source.file === file;
    const decorated = loaded.unit.definitions.flatMap(({ fn }) => fn ?? []);
    return [...new Set([...[...variables, ...members].filter(isOwn), ...decorated])];
  }

  trace(fn: FunctionValue): Trace {
    const cached = this.#traces.get(fn);
    if (cached && ![...cached.unit.uses].some(({ stale }) => stale)) return cached;
    const trace = traceFunction(this.#program, fn);
    this.#traces.set(fn, trace);
    return trace;
  }

  /** What an expression would be at the top level of a file. */
  valueOf(file: string, expression: Expression): Value | undefined {
    const top = this.module(file)?.scope;
    if (!top) return undefined;
    return this.evaluate(startOf(file), (run) =>
      evaluate(run, new Scope(top.module, run.epoch, top), expression),
    );
  }

  /** Works something out on the side. It changes nothing, and gives nothing if it runs away. */
  evaluate<Result>(at: Place, read: (run: Evaluator) => Result): Result | undefined {
    const run = new Evaluator(this.#program, Object.assign(new Unit(), { isolated: true }));
    let result: Result | undefined;
    withinLimits(run, at, () => (result = read(run)));
    return result;
  }

  /** Forgets what depends on these files' texts. */
  invalidate(files: ReadonlySet<string>): void {
    const dropped = this.#program.forget(files);
    const unit = this.#assembly?.unit;
    // A trace may have read one of them, though no module did.
    if ([...files].some((file) => !file.endsWith(".py"))) this.#traces = new WeakMap();
    const isAffected = dropped || [...files].some((file) => unit?.files.has(file));
    if (isAffected) this.#assembly = this.#graph = undefined;
  }

  /** Forgets every module. */
  reset(): void {
    this.#program = new Program(this.#texts, library, this.#surroundings);
    this.#traces = new WeakMap();
    this.#assembly = this.#graph = undefined;
  }

  /** For when the graph has changed, though no value has: places have moved, or a load has ended. */
  redraw(): void {
    this.#graph = undefined;
  }

  #assembled(): Assembly {
    if (this.#assembly) return this.#assembly;
    const program = this.#program;
    const isFresh = program.modules.size === 0;
    const { target, workingDirectory } = this.location;
    const at = startOf(target.kind === "file" ? target.path : workingDirectory);
    const run = new Evaluator(program, new Unit());
    let definitions = definitionsOf(newCall(run, none(at), [], at), []);
    program.sealed = false;
    withinLimits(run, at, () => (definitions = loadLocation(run, this.location, at)));
    const imported = program.importedBy(run.unit);
    program.sealed = true;

    // What a unit did to the values of others can be neither taken back nor done again in order.
    const units = [run.unit, ...[...imported.values()].map(({ unit }) => unit)];
    const [before, now] = [this.#changers, units.filter(({ changesOthers }) => changesOthers)];
    this.#changers = now;
    if (!isFresh && (before.length !== now.length || now.some((unit) => !before.includes(unit)))) {
      this.reset();
      return this.#assembled();
    }
    const repository = resolveRepository(
      definitions,
      units.flatMap(({ gaps }) => gaps),
    );
    return (this.#assembly = { unit: run.unit, imported, repository });
  }
}

function startOf(file: string): Place {
  return { source: new Source(file, ""), start: 0, end: 0 };
}
