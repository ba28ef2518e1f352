/** Reads wiring that is given as a dict, to a `GraphDefinition` or a `PipelineDefinition`. */
import type { Evaluator } from "../evaluator/evaluator.ts";
import { allKnown, given, isWhole, itemsOf, namedEntries, stringOf } from "../evaluator/read.ts";
import { unknown, type Call, type Model, type Value } from "../evaluator/values.ts";
import type { Invocation, OpGraph, Output } from "./model.ts";
import { made, nameFrom } from "./modelling.ts";

interface Planned {
  definition: Invocation["definition"];
  dependencies?: Value;
}

/** It serves as a dict's key, which a call that is not modelled cannot. */
export const makeNodeInvocation: Model = (_, call) => {
  const name = given(call, "name", 0) ?? call;
  const alias = given(call, "alias", 1) ?? call.gap ?? name;
  return { kind: "object", attributes: { name, alias }, at: call.at };
};

export function graphFromDependencies(run: Evaluator, call: Call): OpGraph {
  const isGraph = call.name === "dagster.GraphDefinition";
  const list = isGraph ? given(call, "node_defs") : given(call, "solid_defs", 0);
  const planned = plannedNodes(list, given(call, "dependencies", 3));
  const hasPorts = given(call, "input_mappings") ?? given(call, "output_mappings") ?? call.gap;
  const nodes = planned && !hasPorts ? wire(run, call, planned) : undefined;
  const namePosition = isGraph ? 0 : 1;
  return {
    kind: "graph",
    ...made(call, undefined, given(call, "name", namePosition)?.at),
    name: nameFrom(call, undefined, namePosition),
    inputs: [],
    outputs: [],
    portsKnown: !hasPorts,
    nodes: nodes ?? [],
    fans: [],
    gap: nodes ? undefined : unknown("its nodes or dependencies cannot be read", call.at),
  };
}

/** A node that no entry mentions runs under its own name. */
function plannedNodes(
  list: Value | undefined,
  dict: Value | undefined,
): Map<string, Planned> | undefined {
  if (!isWhole(list) || (dict && !isWhole(dict))) return undefined;
  const definitions = new Map<string | undefined, Invocation["definition"]>();
  for (const listed of itemsOf(list)) {
    if ((listed.kind !== "op" && listed.kind !== "graph") || !listed.name) return undefined;
    definitions.set(listed.name, listed);
  }
  const planned = new Map<string, Planned>();
  const unmentioned = new Map(definitions);
  for (const { key, value } of dict?.kind === "dict" ? dict.entries.values() : []) {
    const name = stringOf(key.kind === "object" ? key.attributes.name : key);
    const alias = key.kind === "object" ? key.attributes.alias : undefined;
    const [definition, own] = [definitions.get(name), alias ? stringOf(alias) : name];
    if (!definition || own === undefined || !isWhole(value)) return undefined;
    planned.set(own, { definition, dependencies: value });
    unmentioned.delete(name);
  }
  for (const [name = "", definition] of unmentioned) planned.set(name, { definition });
  return planned;
}

/** Producers come first, as they do in a body. A cycle or a stray name gives nothing. */
function wire(run: Evaluator, call: Call, planned: Map<string, Planned>): Invocation[] | undefined {
  const { at } = call;
  const wired = new Map<string, Invocation>();
  const entered = new Set<string>();

  const nodeNamed = (name: string): Invocation | undefined => {
    const plan = planned.get(name);
    if (!plan || entered.has(name)) return wired.get(name);
    entered.add(name);
    const inputs: Invocation["inputs"] = new Map();
    for (const { name: input, value: dependency } of namedEntries(plan.dependencies)) {
      const value = inputFrom(dependency);
      if (!value) return undefined;
      inputs.set(input, { value, at: dependency.at });
    }
    wired.set(name, { name, definition: plan.definition, call: { ...call, args: [] }, inputs });
    return wired.get(name);
  };

  const inputFrom = (dependency: Value): Value | undefined => {
    if (dependency.kind !== "call") return undefined;
    if (dependency.name !== "dagster.MultiDependencyDefinition") return outputFrom(dependency);
    const list = given(dependency, "dependencies", 0);
    const outputs = itemsOf(list).map(outputFrom);
    return isWhole(list) && allKnown(outputs) ? run.list(outputs, at) : undefined;
  };

  const outputFrom = (dependency: Value): Output | undefined => {
    if (dependency.kind !== "call") return undefined;
    const collects = dependency.name === "dagster.DynamicCollectDependencyDefinition";
    const producer = stringOf(
      given(dependency, collects ? "node_name" : "node", 0) ??
        given(dependency, collects ? "solid_name" : "solid"),
    );
    const written = given(dependency, collects ? "output_name" : "output", 1);
    const name = written ? stringOf(written) : "result";
    const node = producer === undefined ? undefined : nodeNamed(producer);
    if (!node || name === undefined || node.definition.kind === "assets") return undefined;
    const isDynamic = node.definition.outputs.some((port) => port.name === name && port.dynamic);
    const flow = collects ? "collected" : isDynamic ? "mapped" : "plain";
    return { kind: "output", node, name, flow, at };
  };

  return allKnown([...planned.keys()].map(nodeNamed)) ? [...wired.values()] : undefined;
}
