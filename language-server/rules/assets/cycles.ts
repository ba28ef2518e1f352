/** Assets that depend on each other, or on themselves. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type {
  Repository,
  ResolvedAsset,
  ResolvedDependency,
} from "../../analysis/dagster/repository.ts";
import { given, numberOf } from "../../analysis/evaluator/read.ts";
import type { LocationContext } from "../core/context.ts";
import { finding, findingsAtEach, type Finding } from "../core/finding.ts";
import { dependencyPlace } from "./inputs.ts";

// One wrong edge can close thousands of cycles, and each takes a search to spell out.
const maxSearches = 200;
// Every member gets the message, so that of a very long cycle would cost its length squared.
const maxSpelledMembers = 30;

type Edges = Map<AssetKey, ResolvedDependency[]>;

export function dependencyCycles({ repository }: LocationContext): Finding[] {
  const findings = repository.assets
    .filter((asset) => asset.upstream.some(({ target }) => target === asset))
    .flatMap(selfDependencies);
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

/** The edges of the groups in which every asset leads to every other: Tarjan's, without recursion. */
function entangledEdges({ assets }: Repository): Edges {
  const visits = new Array<Visit | undefined>(assets.length);
  const unsettled: Visit[] = [];
  const path: Visit[] = [];
  const enter = (asset: ResolvedAsset): void => {
    const visit = { asset, next: 0, depth: unsettled.length, reach: unsettled.length };
    visits[asset.index] = visit;
    unsettled.push(visit);
    path.push(visit);
  };

  const entangled: Edges = new Map();
  for (const root of assets) {
    if (!visits[root.index]) enter(root);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const edge = visit.asset.upstream[visit.next];
      const onward = edge?.target && visits[edge.target.index];
      if (edge?.target && !onward) enter(edge.target);
      else if (edge) {
        visit.reach = Math.min(visit.reach, onward?.reach ?? visit.reach);
        visit.next++;
      } else if (path.pop() && visit.reach === visit.depth)
        settle(unsettled.splice(visit.depth), assets.length, entangled);
    }
  }
  return entangled;
}

interface Visit {
  asset: ResolvedAsset;
  next: number;
  /** Its place among the visits that are not settled, and the earliest such place that it leads to. */
  depth: number;
  reach: number;
}

function settle(group: Visit[], outOfReach: number, entangled: Edges): void {
  for (const visit of group) visit.reach = outOfReach;
  if (group.length === 1) return;
  const members = new Set(group.map(({ asset }) => asset.key));
  for (const { key, upstream } of group.map(({ asset }) => asset)) {
    entangled.set(
      key,
      upstream.filter((edge) => edge.key !== key && members.has(edge.key)),
    );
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
