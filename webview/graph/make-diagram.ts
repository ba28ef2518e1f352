/** Makes diagrams out of definitions. An id starts with its kind, so no two names can collide. */
import { lastPartStart, type AssetKey } from "../../common/model/asset-key.ts";
import type { Op, Opaque, OpEdge } from "../../common/model/graph.ts";
import type { AssetIndex, AssetNode } from "../assets/asset-index.ts";
import type { Card, Diagram, Edge, Frame } from "./diagram.ts";

export function assetDiagram(
  index: AssetIndex,
  keys: ReadonlySet<AssetKey>,
  unknown: Opaque[],
): Diagram {
  const nodes = [...index.values()].filter(({ key }) => keys.has(key));
  const groups = new Set(nodes.map(({ asset }) => asset.group));
  // A frame around everything that only says "default" says nothing.
  const framed = groups.size > 1 || !groups.has("default");
  const nameOf = ({ key, asset }: AssetNode): string =>
    `${asset.group}/${key.slice(lastPartStart(key))}`;
  const namesakes = Map.groupBy(index.values(), nameOf);
  const assets = nodes.map<Card>((node) => ({
    id: `asset ${node.key}`,
    parent: framed ? `group ${node.asset.group}` : undefined,
    title: node.key,
    needsPrefix: namesakes.get(nameOf(node))?.length !== 1,
    subject: { kind: "asset", node },
  }));
  const opaques = unknown.map<Card>((opaque, position) => ({
    id: `opaque ${position}`,
    title: opaque.label,
    subject: { kind: "opaque", opaque },
  }));
  return {
    cards: [...assets, ...opaques],
    frames: framed ? [...groups].map((group) => ({ id: `group ${group}`, title: group })) : [],
    edges: nodes.flatMap(({ key, upstream }) =>
      upstream
        .filter((each) => keys.has(each))
        .map<Edge>((each) => ({ from: `asset ${each}`, to: `asset ${key}`, flow: "plain" })),
    ),
  };
}

export function opDiagram(ops: Op[], edges: OpEdge[]): Diagram {
  const mapped = mappedOps(edges);
  const frames = new Map<string, Frame>();
  const cards = ops.map<Card>((op) => {
    const path = op.name.split(".");
    let parent: string | undefined;
    for (const title of path.slice(0, -1)) {
      const id = `${parent ?? "graph "}.${title}`;
      frames.set(id, { id, parent, title });
      parent = id;
    }
    const subject = { kind: "op", op, mapped: mapped.has(op.name) } as const;
    return { id: `op ${op.name}`, parent, title: path.at(-1) ?? op.name, subject };
  });
  const names = new Set(ops.map(({ name }) => name));
  return {
    cards,
    frames: [...frames.values()],
    edges: edges
      .filter(({ from, to }) => names.has(from) && names.has(to))
      .map(({ from, to, flow }) => ({ from: `op ${from}`, to: `op ${to}`, flow })),
  };
}

/** Everything between a map and its collect. */
function mappedOps(edges: OpEdge[]): Set<string> {
  const leaving = Map.groupBy(edges, ({ from }) => from);
  const mapped = new Set(edges.filter(({ flow }) => flow === "map").map(({ to }) => to));
  for (const name of mapped) {
    for (const { to, flow } of leaving.get(name) ?? []) if (flow !== "collect") mapped.add(to);
  }
  return mapped;
}
