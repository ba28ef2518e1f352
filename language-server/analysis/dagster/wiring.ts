/** Flattens an op graph into its ops and the edges between them. */
import type { OpEdge } from "../../../common/model/graph.ts";
import { isSequence, type Unknown, type Value } from "../evaluator/values.ts";
import { returnedOutput } from "./composition.ts";
import type { Invocation, OpGraph, Output } from "./model.ts";

export interface Wiring {
  /** An op inside a nested graph is named `graph.op`. */
  ops: { name: string; node: Invocation; feeds: Feed[] }[];
  edges: OpEdge[];
  gap?: Unknown;
}

type Origin = Omit<OpEdge, "to"> & { output: string };

/** One output that goes into one of an op's inputs. */
export type Feed = Origin & { input: string };

// Graphs that each invoke the one before twice double at every level.
const maxOps = 20_000;

export function wiringOf(top: OpGraph): Wiring {
  const wiring: Wiring = { ops: [], edges: [] };
  const seen = new Set<string>();

  const visit = (graph: OpGraph, prefix: string, outside: (input: string) => Origin[]): void => {
    wiring.gap ??= graph.gap;
    const originsOf = (value: Value | undefined): Origin[] =>
      outputsIn(value).flatMap((output) => {
        const origins = output.node ? producerOf(output, prefix) : outside(output.name);
        const flow =
          output.flow === "mapped" ? "map" : output.flow === "collected" ? "collect" : undefined;
        return origins.map((origin) => ({ ...origin, flow: flow ?? origin.flow }));
      });

    for (const node of graph.nodes) {
      if (wiring.ops.length >= maxOps) return;
      const name = prefix + node.name;
      if (node.definition.kind === "graph") {
        visit(node.definition, `${name}.`, (input) => originsOf(node.inputs.get(input)?.value));
        continue;
      }
      const feeds = [...node.inputs].flatMap(([input, { value }]) =>
        originsOf(value).map((origin) => ({ ...origin, input })),
      );
      wiring.ops.push({ name, node, feeds });
      for (const { from, flow } of feeds) {
        const id = `${from} ${name}`;
        if (!seen.has(id)) wiring.edges.push({ from, to: name, flow });
        seen.add(id);
      }
    }
  };
  visit(top, "", () => []);
  return wiring;
}

function outputsIn(value: Value | undefined): Output[] {
  return (isSequence(value) ? value.items : [value]).filter((item) => item?.kind === "output");
}

function producerOf({ node, name }: Output, prefix: string): Origin[] {
  if (!node) return [];
  if (node.definition.kind !== "graph")
    return [{ from: prefix + node.name, output: name, flow: "plain" }];
  const inner = returnedOutput(node.definition, name);
  return inner ? producerOf(inner, `${prefix}${node.name}.`) : [];
}
