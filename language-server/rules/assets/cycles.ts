/** Assets that depend on each other, or on themselves. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type {
  Repository,
  ResolvedAsset,
  ResolvedDependency,
} from "../../analysis/dagster/repository.ts";
import { given, numberOf } from "../../analysis/evaluator/read.ts";
import type { LocationContext } from "../context.ts";
import { finding, findingsAtEach, type Finding } from "../finding.ts";
import { dependencyPlace } from "./inputs.ts";

// One wrong edge can close thousands of cycles, and each takes a search to spell out.
const maxSearches = 200;
// Every member gets the message, so that of a very long cycle would cost its length squared.
const maxSpelledMembers = 30;

type Edges = Map<AssetKey, ResolvedDependency[]>;

export function dependencyCycles({ repository }: LocationContext): Finding[] {
  const findings = repository.assets.flatMap(selfDependencies);
  const edges = entangledEdges(repository);
  const marked = new Set<ResolvedDependency>();
  let searches = 0;
  for (const [key, upstream] of edges) {
    for (const edge of upstream) {
      if (marked.has(edge) || searches++ >= maxSearches) continue;
      const cycle = cycleThrough(edges, key, edge);
      if (!cycle) continue;
      const places = cycle
        .filter((each) => !marked.has(each))
        .map(({ dependency }) => dependencyPlace(dependency));
      for (const each of cycle) marked.add(each);
      findings.push(
        ...findingsAtEach(
          "dependency-cycle",
          places,
          describeCycle(key, cycle),
          "Also in the cycle",
        ),
      );
    }
  }
  return findings;
}

function describeCycle(start: AssetKey, cycle: ResolvedDependency[]): string {
  const keys = cycle.map(({ key }) => key);
  const skipped = keys.length - maxSpelledMembers;
  const shown =
    skipped > 1 ? [...keys.slice(0, maxSpelledMembers - 1), `(${skipped} more)`, start] : keys;
  return `These assets depend on each other: ${[start, ...shown].join(" → ")}. Remove one of the dependencies.`;
}

function selfDependencies({ key, upstream }: ResolvedAsset): Finding[] {
  return upstream.flatMap(({ key: target, dependency }) => {
    if (target !== key || dependency.call?.gap) return [];
    const mapping = dependency.call && given(dependency.call, "partition_mapping");
    if (mapping) {
      if (
        mapping.kind !== "call" ||
        mapping.name !== "dagster.TimeWindowPartitionMapping" ||
        mapping.gap
      )
        return [];
      const offsets = [given(mapping, "start_offset", 0), given(mapping, "end_offset", 1)];
      if (offsets.every((offset) => offset && (numberOf(offset) ?? -1) < 0)) return [];
    }
    const message = `\`${key}\` depends on itself. That is allowed only on earlier time partitions, with \`TimeWindowPartitionMapping(start_offset=-1, end_offset=-1)\`.`;
    return finding("dependency-cycle", dependencyPlace(dependency), message);
  });
}

/** What is left once every asset that can be put in order, from either end, is taken away. */
function entangledEdges({ assetsByKey }: Repository): Edges {
  const edges: Edges = new Map();
  for (const [key, [asset]] of assetsByKey) {
    edges.set(key, asset?.upstream.filter((edge) => edge.found && edge.key !== key) ?? []);
  }
  removeUnneeded(edges);
  if (edges.size === 0) return edges;

  const reversed = new Map([...edges.keys()].map((key) => [key, [] as { key: AssetKey }[]]));
  for (const [key, upstream] of edges)
    for (const edge of upstream) reversed.get(edge.key)?.push({ key });
  removeUnneeded(reversed);
  const remaining = [...edges].filter(([key]) => reversed.has(key));
  return new Map(
    remaining.map(([key, upstream]) => [key, upstream.filter((edge) => reversed.has(edge.key))]),
  );
}

/** Removes each node that no edge leads to, until there is none. */
function removeUnneeded(edges: Map<AssetKey, { key: AssetKey }[]>): void {
  const incoming = new Map<AssetKey, number>();
  for (const targets of edges.values())
    for (const { key } of targets) incoming.set(key, (incoming.get(key) ?? 0) + 1);
  const free = [...edges.keys()].filter((key) => !incoming.has(key));
  for (const node of free) {
    for (const { key } of edges.get(node) ?? []) {
      const left = (incoming.get(key) ?? 0) - 1;
      incoming.set(key, left);
      if (left === 0) free.push(key);
    }
    edges.delete(node);
  }
}

/** The shortest way from `start` back to itself that begins with `first`. */
function cycleThrough(
  edges: Edges,
  start: AssetKey,
  first: ResolvedDependency,
): ResolvedDependency[] | undefined {
  interface Step {
    edge: ResolvedDependency;
    previous?: Step;
  }
  const reached = new Map<AssetKey, Step>([[first.key, { edge: first }]]);
  for (const [key, previous] of reached) {
    if (key === start) break;
    for (const edge of edges.get(key) ?? [])
      if (!reached.has(edge.key)) reached.set(edge.key, { edge, previous });
  }
  const cycle: ResolvedDependency[] = [];
  for (let step = reached.get(start); step; step = step.previous) cycle.push(step.edge);
  return cycle.length > 0 ? cycle.reverse() : undefined;
}
