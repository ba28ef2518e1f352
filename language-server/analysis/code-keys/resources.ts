/** The nodes for a location's resources, each with its own entry in `Definitions` and no other's. */
import { addTo, cachedBy } from "../../../common/collections.ts";
import type { Assets, OpGraph, Spec } from "../dagster/model.ts";
import { inputParameters } from "../dagster/parameters.ts";
import type { Repository } from "../dagster/repository.ts";
import { entryOf, given, isWhole, itemsOf, stringOf } from "../evaluator/read.ts";
import type { Call, Value } from "../evaluator/values.ts";
import type { Place } from "../syntax/source.ts";
import type { Expression } from "../syntax/tree.ts";
import { walk } from "../syntax/walk.ts";
import { Reach } from "./digest.ts";
import type { Piece } from "./pieces.ts";
import type { PythonReach } from "./python-reach.ts";

/** Stands for a key that cannot be read. */
const anyKey = undefined;
type Wanted = string | typeof anyKey;

export class ResourceReach {
  readonly #python: PythonReach;
  readonly #repository: Repository;
  readonly #nodes = new Map<Wanted, Reach>();
  readonly #managers = new Map<Wanted, Reach>();

  constructor(python: PythonReach, repository: Repository) {
    this.#python = python;
    this.#repository = repository;
  }

  /** Those that its code is given. Its IO managers are apart. */
  usedBy(definition: Assets): Reach[] {
    const { fn, graph, call, resources, specs, boundResources = [] } = definition;
    // A component of Dagster's finds them in a signature that is not read.
    const isHidden =
      (!fn && !graph && !specs.some(({ integration }) => integration)) || !!fn?.signatureGap;
    const keys: Wanted[] = [];
    const managers: Wanted[] = [];
    for (const { key, via } of resources) (via === "io_manager_key" ? managers : keys).push(key);
    for (const { parameter, role } of inputParameters(fn))
      if (role !== "input") keys.push(parameter.name);
    keys.push(...requiredBy(call), ...(graph ? usedIn(graph) : []));
    if (isHidden) keys.push(anyKey);
    if (!fn && definition.dbt) keys.push("dbt");
    if (graph) managers.push("io_manager");
    const next = keys.map((key) => this.#resource(key));
    for (const key of managers) next.push(this.#manager(key));
    for (const { at } of boundResources) next.push(...this.#python.around(at));
    return next;
  }

  /** The one that stores the asset, and loads it for others. */
  managerOf({ ioManagerKey, call }: Spec): Reach {
    const named =
      ioManagerKey ?? entryOf(given(call, "metadata"), "dagster/io_manager_key") ?? call.gap;
    return this.#manager(named ? stringOf(named) : "io_manager");
  }

  defaultManager(): Reach {
    return this.#manager("io_manager");
  }

  /** It reads only what other assets have written. */
  #manager(key: Wanted): Reach {
    let node = this.#managers.get(key);
    if (node) return node;
    node = new Reach(() => ({ next: [this.#resource(key)], readsOutside: false }));
    this.#managers.set(key, node);
    return node;
  }

  #resource(key: Wanted): Reach {
    let node = this.#nodes.get(key);
    if (!node) this.#nodes.set(key, (node = new Reach(() => ({ next: this.#expand(key) }))));
    return node;
  }

  #expand(key: Wanted): Reach[] {
    const { resources, definitions } = this.#repository;
    const { resourcesGap: gap, at } = definitions;
    const unread = gap ? [gap.at, at].flatMap((each) => this.#python.around(each)) : [];
    if (key === anyKey)
      return [...unread, ...[...resources.keys()].map((each) => this.#resource(each))];
    const resource = resources.get(key);
    if (!resource) return unread;
    const entries = this.#entries(this.#repository).get(key) ?? [];
    const chosen =
      entries.find((each) => this.#gives(each, resource.value)) ??
      entries.find((each) => isSamePlace(each.key, resource.at));
    const own = chosen && this.#entry(key, chosen);
    const others = entries
      .filter((each) => each !== chosen)
      .flatMap((each) => this.#entry(key, each) ?? []);
    const wider = [resource.at, resource.value.at, at].flatMap((each) => this.#python.around(each));
    // Where the environment chooses among several, the choice counts too.
    const choice = new Reach(() => ({
      salt:
        others.length > 0
          ? chosen?.piece.file.expressionPiece(chosen.value, key, "resource")?.form()
          : undefined,
    }));
    const required = [...requiredByResource(resource.value)].map((each) => this.#resource(each));
    return [...(own ? [own, choice] : wider), ...others, ...required, ...unread];
  }

  #entry(key: string, entry: Entry): Reach | undefined {
    const { piece, value } = entry;
    const python = this.#python;
    const kind = /io_manager|IOManager/.test(key) ? "io-manager" : "resource";
    const own = piece.file.expressionPiece(value, `the resource ${key}`, kind);
    if (!own) return undefined;
    const module = python.modules.holding(piece);
    const isSure = this.#gives(entry, this.#repository.resources.get(key)?.value);
    // A later statement may change the resource through the table that holds it.
    const writers = piece.binds
      .flatMap((name) => python.effects.writersOf(python.modules.variable(module, name)))
      .filter((each) => each !== piece && !(isSure && onlyAddsEntries(each)));
    return new Reach(() => ({ next: [own, ...writers].map((each) => python.piece(each)) }));
  }

  /** Whether the entry is sure to be where the value came from. */
  #gives({ piece, value: written }: Entry, value: Value | undefined): boolean {
    const [end] = this.#python.modules.meaningOf(piece, written)?.ends ?? [];
    if (!end) return !!value && isSamePlace(written, value.at);
    return end.rest.length === 0 && !!value && this.#python.valueOf(end.variable) === value;
  }

  /** By key: each entry that may give a resource, in the code that the definitions are made by. */
  readonly #entries = cachedBy(({ resources, definitions }: Repository): Map<string, Entry[]> => {
    const python = this.#python;
    const places: Place[] = [definitions.at, ...[...resources.values()].map(({ at }) => at)];
    const pieces = new Set(places.flatMap((at) => python.pieceAt(at) ?? []));
    // The tables of other deployments stand beside the chosen one.
    for (const piece of [...pieces])
      for (const use of piece.uses)
        for (const { variable } of python.modules.resolve(piece, use).ends)
          for (const binder of variable.binders)
            if (binder.node.kind === "assign") pieces.add(binder);
    const entries = new Map<string, Entry[]>();
    for (const piece of pieces)
      walk([piece.node], (node) => {
        for (const { key, value } of node.kind === "dict" ? node.entries : []) {
          if (!key || value.kind === "dict") continue;
          const entry = { piece, key, value };
          // A key such as `Keys.DATABASE.value` is known by the resource that it leads to.
          const names =
            key.kind === "str"
              ? [key.value]
              : [...resources.values()].flatMap((each) =>
                  this.#gives(entry, each.value) ? each.key : [],
                );
          for (const name of names) addTo(entries, name, entry);
        }
        return true;
      });
    return entries;
  });
}

interface Entry {
  piece: Piece;
  key: Place;
  value: Expression;
}

const isSamePlace = (a: Place, b: Place): boolean =>
  a.source === b.source && a.start === b.start && a.end === b.end;

/** `table[key] = resource`, or `table.update(...)`. */
function onlyAddsEntries({ node }: Piece): boolean {
  if (node.kind === "assign")
    return node.targets.every((each) => each.kind === "subscript" && each.object.kind === "name");
  const callee =
    node.kind === "expression" && node.value.kind === "call" ? node.value.callee : undefined;
  return (
    callee?.kind === "attribute" && callee.name.id === "update" && callee.object.kind === "name"
  );
}

function requiredBy(call: Call): Wanted[] {
  const keys = given(call, "required_resource_keys") ?? call.gap;
  return !keys ? [] : isWhole(keys) ? itemsOf(keys).map(stringOf) : [anyKey];
}

function requiredByResource(value: Value): Wanted[] {
  if (value.kind !== "resource") return value.kind === "unknown" ? [anyKey] : [];
  return [
    ...requiredBy(value.call),
    ...(value.configured ? requiredByResource(value.configured.of) : []),
  ];
}

const usedIn = cachedBy(({ nodes, gap, hasUnreadCalls }: OpGraph): Wanted[] => {
  const keys = nodes.flatMap(({ definition }): Wanted[] => {
    if (definition.kind === "graph") return usedIn(definition);
    const parameters = definition.fn?.parameters.map(({ name }) => name) ?? [];
    return [
      ...definition.resources.map(({ key }) => key),
      ...parameters,
      ...requiredBy(definition.call),
    ];
  });
  return [...new Set((gap ?? hasUnreadCalls) ? [anyKey] : keys)];
});
