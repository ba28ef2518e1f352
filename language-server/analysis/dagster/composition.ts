/** Runs the body of a graph or job, in which calling an op adds a node and wires its inputs. */
import { callValue, invoke, newCall } from "../evaluator/calls.ts";
import type { Behaviour, Evaluator } from "../evaluator/evaluator.ts";
import { given, isWhole, itemsOf, namedEntries, stringOf } from "../evaluator/read.ts";
import { isOpaque, native, none, unknown, unknownFrom } from "../evaluator/values.ts";
import type { Call, FunctionValue, Value } from "../evaluator/values.ts";
import { namedTuple } from "../python/models.ts";
import type { Invocable, Invocation, OpGraph, Output, Port } from "./model.ts";
import { made, nameFrom } from "./modelling.ts";
import { usesSolidsApi } from "./pipeline-model.ts";

interface Composition {
  graph: OpGraph;
  /** How often each name has been invoked. */
  counts: Map<string, number>;
  doubtSince: number;
}

const composing = new WeakMap<Evaluator, Composition>();

export type Ports = Pick<OpGraph, "inputs" | "outputs" | "portsKnown">;

export function composeGraph(
  run: Evaluator,
  call: Call,
  fn: FunctionValue | undefined,
  { inputs, outputs, portsKnown } = graphPorts(call, fn),
): OpGraph {
  const graph: OpGraph = {
    kind: "graph",
    ...made(call, fn),
    name: nameFrom(call, fn?.name),
    inputs,
    outputs,
    portsKnown,
    nodes: [],
    fans: [],
  };
  if (!fn) return { ...graph, gap: unknownFrom(undefined, call.at) };

  const outer = composing.get(run);
  composing.set(run, { graph, counts: new Map(), doubtSince: run.doubtSince });
  const callsBefore = run.unit.calls.length;
  try {
    const args = inputs.map(({ name, at: place }) => ({
      name,
      at: place,
      value: { kind: "output", name, flow: "plain", at: place } as const,
    }));
    const value = callValue(run, newCall(run, { ...fn, obscured: false }, args, fn.at));
    const exit = fn.node.body.findLast(({ kind }) => kind === "return");
    graph.returned = { value, at: (exit?.kind === "return" ? exit.value : undefined) ?? fn.at };
  } finally {
    if (outer) composing.set(run, outer);
    else composing.delete(run);
  }
  const unfollowed = run.unit.calls.slice(callsBefore).filter(isUnfollowed);
  const unread = unfollowed.find(({ result, callee }) => !result && isOpaque(callee));
  graph.hasUnreadCalls = unfollowed.length > 0;
  graph.gap ??= unread && unknownFrom(unread, unread.at);
  for (const port of graph.outputs) {
    const returned = returnedOutput(graph, port.name);
    port.dynamic = returned?.flow === "dynamic";
  }
  return graph;
}

function graphPorts(call: Call, fn: FunctionValue | undefined): Ports {
  const parameters = fn?.parameters.filter(({ node }) => node.form === "plain") ?? [];
  const inputs: Port[] = parameters.map((parameter) => ({
    name: parameter.name,
    at: parameter.at,
    parameter,
  }));
  const out = given(call, "out") ?? given(call, "outs");
  const at = fn?.at ?? call.at;
  const outputs =
    out?.kind === "dict"
      ? namedEntries(out).map(({ name, key }) => ({ name, at: key.at }))
      : [{ name: "result", at }];
  const portsKnown = !!fn && (!out || isWhole(out) || out.kind === "call");
  return { inputs, outputs, portsKnown };
}

function isUnfollowed({ result, name }: Call): boolean {
  return (!result || isOpaque(result)) && !/^(dagster|logging|datetime|os|builtins)\./.test(name);
}

/** What the body returned for one of the graph's outputs. */
export function returnedOutput(graph: OpGraph, name: string): Output | undefined {
  const value = graph.returned?.value;
  const parts = value?.kind === "instance" ? [...value.attributes.values()] : itemsOf(value);
  // A composite solid matches a tuple's items to its outputs by name, and a graph by position.
  const index = usesSolidsApi(graph)
    ? parts.findIndex((part) => part.kind === "output" && part.name === name)
    : graph.outputs.findIndex((port) => port.name === name);
  const picked =
    value?.kind === "dict"
      ? namedEntries(value).find((entry) => entry.name === name)?.value
      : value?.kind === "tuple" || value?.kind === "instance"
        ? parts[index]
        : value;
  return picked?.kind === "output" ? picked : undefined;
}

/** Outside a graph's body this is a direct call of the function, whose result is not modelled. */
export function invokeNode(
  run: Evaluator,
  { definition, alias, hookUses = [] }: Omit<Invocable, "kind" | "at">,
  call: Call,
): Value | undefined {
  const composition = composing.get(run);
  if (!composition) return undefined;
  const { graph, counts } = composition;
  const doubt = run.doubtSince === composition.doubtSince ? undefined : run.doubt;
  const baseName = alias ? stringOf(alias) : definition.name;
  if (doubt || baseName === undefined) {
    return (graph.gap ??= doubt ?? unknown("the name of an op in it cannot be read", call.at));
  }
  const count = alias ? 1 : (counts.get(baseName) ?? 0) + 1;
  if (!alias) counts.set(baseName, count);
  const node: Invocation = {
    name: count > 1 ? `${baseName}_${count}` : baseName,
    definition,
    call,
    inputs: new Map(),
  };
  for (const [index, { name, value, at }] of call.args.entries()) {
    node.inputs.set(name ?? definition.inputs[index]?.name ?? `#${index}`, { value, at });
  }
  graph.nodes.push(node);
  graph.gap ??= call.gap;
  const nestedUses = definition.kind === "graph" ? definition.hookUses : undefined;
  for (const use of [...hookUses, ...(nestedUses ?? [])]) (graph.hookUses ??= new Set()).add(use);

  const outputs = definition.outputs.map(({ name, dynamic }): Output => ({
    kind: "output",
    node,
    name,
    flow: dynamic ? "dynamic" : "plain",
    at: call.at,
  }));
  if (outputs.length <= 1) return outputs[0] ?? none(call.at);
  return namedTuple(
    run,
    outputs.map((output) => [output.name, output]),
    call.at,
  );
}

/** Whatever a mapped function returns is fanned out too. */
function asDynamic(run: Evaluator, value: Value): Value {
  if (value.kind === "output") return { ...value, flow: "dynamic" };
  const items =
    value.kind === "tuple"
      ? value.items
      : value.kind === "instance"
        ? [...value.attributes.values()]
        : undefined;
  return items
    ? run.sequence(
        "tuple",
        items.map((item) => asDynamic(run, item)),
        value.at,
      )
    : value;
}

export const outputBehaviour: Behaviour<Output> = {
  takenApart(run, output, at) {
    const composition = composing.get(run);
    if (!composition || run.guards > 0 || run.doubtSince !== composition.doubtSince) return;
    (composition.graph.takenApart ??= []).push({ output, at });
  },
  attribute(_, self, method, at) {
    if (method !== "map" && method !== "collect") return undefined;
    return native((run, call) => {
      composing.get(run)?.graph.fans.push({ method, receiver: self, call });
      if (method === "collect") return { ...self, flow: "collected", at: call.at };
      const fn = call.args[0]?.value;
      return fn ? asDynamic(run, invoke(run, fn, [{ ...self, flow: "mapped" }], call.at)) : call;
    }, at);
  },
};
