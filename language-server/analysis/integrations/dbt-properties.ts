/** dbt's nodes as the dicts that a translator is given. A project may have thousands, so all is made on demand. */
import { isSource, type DbtGraph, type DbtNode } from "../dbt/nodes.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { str, unknown, type Dict, type Unknown, type Value } from "../evaluator/values.ts";
import { isMapping, isUnread, type Data } from "../jinja/engine.ts";
import { asRecord } from "../jinja/values.ts";
import { fromData } from "../python/data.ts";
import { separatorIn } from "../python/files.ts";
import type { Place } from "../syntax/source.ts";

// A manifest has these too, so a translator that asks for one must not hear that it is not set.
const notWorkedOut = `access build_path checksum columns contract created_at docs latest_version
  patch_path refs relation_name sources unrendered_config`.split(/\s+/);

export function propertiesOf(run: Evaluator, graph: DbtGraph, node: DbtNode): Dict {
  const { properties, parents, gap, at } = node;
  const names = new Set([...Object.keys(properties), ...notWorkedOut, "depends_on"]);
  if (isSource(node)) names.delete("depends_on");
  const dict = lazyDict(run, names, at, (name) => {
    if (name === "depends_on")
      return gap ?? valueOf(run, { nodes: parents.map((each) => each.properties.unique_id) }, at);
    const own = properties[name];
    if (typeof own === "string" && name.endsWith("path"))
      return str(own.replaceAll("/", separatorIn(run)), at);
    // Every spec asks for a description, which is not worth reading a manifest for.
    const isLacking =
      own === undefined || (typeof own === "string" && isUnread(own) && name !== "description");
    return valueOf(run, isLacking ? graph.stored?.(node)?.properties[name] : own, at);
  });
  return asRecord(dict);
}

export function manifestOf(
  run: Evaluator,
  graph: DbtGraph,
  propertiesFor: (node: DbtNode) => Value,
  at: Place,
): Dict {
  const section = (wantsSources: boolean): Value => {
    const ids = [...graph.nodes].flatMap(([id, node]) =>
      isSource(node) === wantsSources ? id : [],
    );
    const dict = lazyDict(run, ids, at, (id) => {
      const node = graph.nodes.get(id);
      return node ? propertiesFor(node) : unreadPart(at);
    });
    return { ...dict, gap: graph.gaps[0] };
  };
  const metadata = { project_name: graph.name, adapter_type: graph.adapter };
  const dict = lazyDict(run, ["nodes", "sources", "metadata"], at, (name) =>
    name === "metadata" ? valueOf(run, metadata, at) : section(name === "sources"),
  );
  return { ...dict, gap: unreadPart(at) };
}

const unreadPart = (at: Place): Unknown =>
  unknown("only dbt can work out a property that it needs", at);

function valueOf(run: Evaluator, data: Data | undefined, at: Place): Value {
  if (isMapping(data))
    return lazyDict(run, Object.keys(data), at, (name) => valueOf(run, data[name], at));
  if (Array.isArray(data))
    return run.list(
      data.map((item) => valueOf(run, item, at)),
      at,
    );
  return data === undefined || isUnread(data) ? unreadPart(at) : fromData(run, data, at);
}

class LazyEntry {
  readonly key: Value;
  readonly #make: (name: string) => Value;
  readonly #name: string;
  #value: Value | undefined;

  constructor(name: string, at: Place, make: (name: string) => Value) {
    this.key = str(name, at);
    this.#name = name;
    this.#make = make;
  }

  get value(): Value {
    return (this.#value ??= this.#make(this.#name));
  }
}

function lazyDict(
  run: Evaluator,
  names: Iterable<string>,
  at: Place,
  make: (name: string) => Value,
): Dict {
  const dict = run.dict(at);
  for (const name of names) dict.entries.set(`s${name}`, new LazyEntry(name, at, make));
  return dict;
}
