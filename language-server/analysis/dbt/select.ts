/** dbt's selection syntax, and the selectors of `selectors.yml`. */
import { addTo, cachedBy } from "../../../common/collections.ts";
import { isMapping, isUnread, type Data } from "../jinja/engine.ts";
import { nameOf, withoutSuffix } from "../python/paths.ts";
import { wildcardPattern } from "../python/wildcards.ts";
import { listIn, mappingIn, textIn } from "./data.ts";
import { isSource, isTest, type DbtGraph, type DbtNode, type Properties } from "./nodes.ts";

export interface DbtSelection {
  select: string;
  exclude: string;
  selector: string;
}

type Nodes = Set<DbtNode>;

/** Thrown for what only dbt can work out, such as `state:modified`. */
class Undecidable extends Error {}

// Selectors may name each other.
const maxNesting = 32;

export function selectNodes(graph: DbtGraph, selection: DbtSelection): Nodes | undefined {
  const { select, exclude, selector } = selection;
  try {
    const chosen = selector ? bySelector(graph, selector, 0) : byText(graph, select);
    return without(chosen, byText(graph, exclude));
  } catch (error) {
    if (error instanceof Undecidable) return undefined;
    throw error;
  }
}

const union = (sets: Nodes[]): Nodes => new Set(sets.flatMap((set) => [...set]));
const intersection = ([first, ...others]: Nodes[]): Nodes =>
  new Set([...(first ?? [])].filter((node) => others.every((set) => set.has(node))));
const without = (set: Nodes, other: Nodes): Nodes =>
  new Set([...set].filter((node) => !other.has(node)));

/** Spaces mean "or", and commas "and". */
function byText(graph: DbtGraph, text: string): Nodes {
  const alternatives = text.split(/\s+/).filter(Boolean);
  return union(
    alternatives.map((each) => intersection(each.split(",").map((part) => byPart(graph, part)))),
  );
}

function byPart(graph: DbtGraph, text: string): Nodes {
  const [, at, up, method, value = "", down] =
    /^(@)?(?:(\d*)\+)?(?:([\w.]+):)?(.*?)(?:\+(\d*))?$/.exec(text) ?? [];
  const depth = (digits: string | undefined): number =>
    digits === undefined ? 0 : Number(digits || Infinity);
  const usual = /[\\/]/.test(value) ? "path" : /\.(sql|py|csv)$/i.test(value) ? "file" : "fqn";
  const matched = matching(graph, method ?? usual, value);
  return withRelatives(graph, matched, { up: depth(up), down: depth(down), wide: !!at });
}

function bySelector(graph: DbtGraph, name: string, nesting: number): Nodes {
  const found = graph.selectors.map(mappingIn).find((each) => each.name === name);
  if (!found || nesting > maxNesting) throw new Undecidable();
  return byDefinition(graph, found.definition ?? null, nesting + 1);
}

function byDefinition(graph: DbtGraph, definition: Data, nesting: number): Nodes {
  if (typeof definition === "string") return byText(graph, definition);
  if (!isMapping(definition) || (definition.indirect_selection ?? "eager") !== "eager")
    throw new Undecidable();
  const each = (items: Data[]): Nodes[] => items.map((item) => byDefinition(graph, item, nesting));
  const listed = definition.union ?? definition.intersection;
  if (listed) {
    const isExclusion = (item: Data): boolean => isMapping(item) && !item.method && !!item.exclude;
    const items = listIn(listed);
    const excluded = items.filter(isExclusion).flatMap((item) => listIn(mappingIn(item).exclude));
    const combine = definition.union ? union : intersection;
    return without(
      combine(each(items.filter((item) => !isExclusion(item)))),
      union(each(excluded)),
    );
  }
  const [method, value] = definition.method
    ? [definition.method, definition.value]
    : (Object.entries(definition)[0] ?? []);
  const depth = (side: string): number =>
    definition[side] ? Number(definition[`${side}_depth`] ?? Infinity) : 0;
  const reach = {
    up: depth("parents"),
    down: depth("children"),
    wide: !!definition.childrens_parents,
  };
  const text = textIn(value) ?? JSON.stringify(value);
  const chosen =
    method === "selector"
      ? bySelector(graph, text, nesting)
      : withRelatives(graph, matching(graph, textIn(method) ?? "", text), reach);
  return without(chosen, union(each(listIn(definition.exclude))));
}

/** A test is selected with any node that it tests. */
function withRelatives(
  graph: DbtGraph,
  matched: DbtNode[],
  { up, down, wide }: { up: number; down: number; wide: boolean },
): Nodes {
  const childrenOf = (node: DbtNode): DbtNode[] => childrenIn(graph).get(node) ?? [];
  const below = reached(matched, wide ? Infinity : down, childrenOf);
  const above = reached(
    wide ? [...below] : matched,
    wide ? Infinity : up,
    ({ parents }) => parents,
  );
  const followed = wide || down > 0 ? graph.nodes.values() : up > 0 ? above : [];
  if ([...followed].some((node) => node.gap && !isTest(node))) throw new Undecidable();
  const selected = [...below, ...above];
  return new Set([...selected, ...selected.flatMap(childrenOf).filter(isTest)]);
}

function reached(start: DbtNode[], depth: number, next: (node: DbtNode) => DbtNode[]): Nodes {
  const distances = new Map(start.map((node) => [node, 0]));
  for (const [node, distance] of distances) {
    for (const other of distance < depth ? next(node) : [])
      if (!distances.has(other)) distances.set(other, distance + 1);
  }
  return new Set(distances.keys());
}

export const childrenIn = cachedBy(({ nodes }: DbtGraph): Map<DbtNode, DbtNode[]> => {
  const children = new Map<DbtNode, DbtNode[]>();
  for (const node of nodes.values())
    for (const parent of node.parents) addTo(children, parent, node);
  return children;
});

function matching(graph: DbtGraph, method: string, value: string): DbtNode[] {
  if (value.includes("[")) throw new Undecidable();
  const fits = testOf(graph, method, value);
  return [...graph.nodes.values()].filter(fits);
}

function testOf(graph: DbtGraph, method: string, value: string): (node: DbtNode) => boolean {
  const among = (read: (properties: Properties) => Data | undefined, wanted = value) => {
    const pattern = wildcardPattern(wanted);
    return ({ properties }: DbtNode): boolean => {
      const found = read(properties);
      if (isUnread(found)) throw new Undecidable();
      return listIn(found).some((each) => pattern.test(textIn(each) ?? JSON.stringify(each)));
    };
  };
  const [head, ...path] = method.split(".");
  switch (head) {
    case "fqn":
      return fqnTest(value);
    case "tag":
      return among(({ tags }) => tags);
    case "group":
      return among(({ config }) => config.group);
    case "access":
      return among(({ config, access }) => config.access ?? access ?? "protected");
    case "resource_type":
      return among(({ resource_type }) => resource_type);
    case "package":
      return among(({ package_name }) => package_name, value === "this" ? graph.name : value);
    case "config":
      return among(
        ({ config }) =>
          path.reduce<Data | undefined>(
            (data, name) => (isUnread(textIn(data)) ? data : mappingIn(data)[name]),
            config,
          ),
        value.replace(/^(True|False)$/, (word) => word.toLowerCase()),
      );
    case "file":
      return among(({ original_file_path: file }) => [nameOf(file), withoutSuffix(nameOf(file))]);
    case "path":
      return pathTest(value);
    case "source": {
      const parts = value.split(".");
      const whole = parts.length === 1 ? `*.${value}.*` : parts.length === 2 ? `*.${value}` : value;
      return among(({ unique_id }) => unique_id, `source.${whole}`);
    }
    case "test_name":
      return among(({ test_metadata }) => mappingIn(test_metadata).name);
    case "test_type":
      return among(({ resource_type, test_metadata }) =>
        resource_type === "test" ? ["data", test_metadata ? "generic" : "singular"] : [],
      );
    default:
      throw new Undecidable();
  }
}

function fqnTest(value: string): (node: DbtNode) => boolean {
  const pattern = wildcardPattern(value);
  const hasWildcard = /[*?]/.test(value);
  const fits = (dotted: string): boolean =>
    hasWildcard ? pattern.test(dotted) : dotted === value || dotted.startsWith(`${value}.`);
  return (node) => {
    const { fqn, name, version } = node.properties;
    const isVersion = !!version && fqn.slice(-2).join("_") === value.split(".").slice(-2).join("_");
    const isNamed = name === value || isVersion;
    return !isSource(node) && (isNamed || fits(fqn.join(".")) || fits(fqn.slice(1).join(".")));
  };
}

/** A file is selected by its path or that of a folder above it. A wildcard stays within one name. */
function pathTest(value: string): (node: DbtNode) => boolean {
  if (value.includes("**")) throw new Undecidable();
  const patterns = value
    .split(/[\\/]/)
    .filter((part) => part !== "" && part !== ".")
    .map(wildcardPattern);
  return ({ properties }) => {
    const parts = properties.original_file_path.split("/");
    return patterns.every(
      (pattern, index) => index < parts.length && pattern.test(parts[index] ?? ""),
    );
  };
}
