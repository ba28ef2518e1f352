/** A graph's own inputs and outputs, against what its body does with them. */
import { listNames } from "../../../common/model/config/describe.ts";
import { withNested } from "../../analysis/config/runnable.ts";
import type { Assets, OpGraph, Output } from "../../analysis/dagster/model.ts";
import { roleOf } from "../../analysis/dagster/parameters.ts";
import { usesSolidsApi } from "../../analysis/dagster/pipeline-model.ts";
import { given, itemsOf, namedEntries } from "../../analysis/evaluator/read.ts";
import { isSequence, type Value } from "../../analysis/evaluator/values.ts";
import { finding, type Finding } from "../core/finding.ts";
import { calleePlace } from "../core/places.ts";

/** The value itself, or else what its list, dict or named tuple holds. */
function partsOf(value: Value): Value[] {
  if (value.kind === "instance") return [...value.attributes.values()];
  if (value.kind === "dict") return [...value.entries.values()].map((entry) => entry.value);
  return isSequence(value) ? itemsOf(value) : [value];
}

export function outputsIn(value: Value): Output[] {
  return partsOf(value).filter((part) => part.kind === "output");
}

function holdsOnlyOutputs(value: Value): boolean {
  return !("gap" in value && value.gap) && partsOf(value).every(({ kind }) => kind === "output");
}

/** Everything that the body passes to its nodes, if all of that is known. */
function passedOutputs(graph: OpGraph): Output[] | undefined {
  const { fn, gap, hasUnreadCalls, portsKnown, nodes, returned } = graph;
  if (!fn || fn.obscured || fn.wrapper || fn.signatureGap || usesSolidsApi(graph)) return undefined;
  if (gap || hasUnreadCalls || !portsKnown || graph.configured || graph.takenApart)
    return undefined;
  if (!returned || returned.value.kind === "unknown") return undefined;
  const passed = nodes.flatMap(({ inputs }) => [...inputs.values()].map(({ value }) => value));
  return passed.every(holdsOnlyOutputs) ? passed.flatMap(outputsIn) : undefined;
}

export function unusedGraphInputs(graph: OpGraph): Finding[] {
  const passed = passedOutputs(graph);
  if (!passed) return [];
  const used = new Set(passed.flatMap(({ node, name }) => (node ? [] : name)));
  return graph.inputs.flatMap(({ name, at, parameter }, index) => {
    if (used.has(name) || !parameter || roleOf(parameter, index) !== "input") return [];
    const message = `\`${name}\` is an input of this graph, and no op takes it. Pass it to one, or remove it.`;
    return finding("mismatched-inputs", at, message);
  });
}

export function wrongGraphResult(graph: OpGraph): Finding[] {
  const { returned, call, outputs } = graph;
  if (!returned || !passedOutputs(graph)) return [];
  const { value, at } = returned;
  const report = (message: string): Finding[] => [finding("mismatched-outputs", at, message)];
  if (/^(list|set|str|int|float|bool)$/.test(value.kind))
    return report("A graph returns an op's output, or several in a tuple or a dict.");
  // Checks and `output_defs` add outputs that are not among its ports.
  if (call.gap || given(call, "check_specs") || given(call, "output_defs")) return [];
  const isDeclared = call.name.endsWith("asset") || given(call, "out")?.kind === "dict";
  const names = outputs.map(({ name }) => name);
  const isShort =
    (value.kind === "none" && names.length > 0) ||
    (value.kind === "output" && names.length > 1) ||
    (value.kind === "tuple" && !value.gap && value.items.length < names.length);
  if (isDeclared && isShort)
    return report(
      names.length > 1
        ? `This graph has to return an op's output for each of ${listNames(names, "and")}.`
        : "This graph has to return the output of its last op.",
    );
  const keys = namedEntries(value).map(({ name }) => name);
  if (value.kind !== "dict" || value.gap || keys.length < value.entries.size) return [];
  const fits =
    keys.every((key) => names.includes(key)) &&
    (!isDeclared || names.every((name) => keys.includes(name)));
  return fits
    ? []
    : report(`The keys have to be this graph's outputs: ${listNames(names, "and")}.`);
}

/** Each op in a graph-backed asset has to lead to one of its assets. */
export function looseEnds(assets: Assets): Finding[] {
  return withNested([assets]).flatMap((each) => {
    const graph = each.kind === "assets" ? each.graph : each;
    const passed = graph?.kind === "graph" ? passedOutputs(graph) : undefined;
    const returned = graph?.kind === "graph" ? graph.returned?.value : undefined;
    if (graph?.kind !== "graph" || !passed || !returned || !holdsOnlyOutputs(returned)) return [];
    const used = new Set([...passed, ...outputsIn(returned)].map(({ node }) => node));
    return graph.nodes
      .filter((node) => !used.has(node))
      .map(({ name, call }) => {
        const message = `In a graph-backed asset every op has to lead to the result, and nothing uses \`${name}\`. Pass its output on, if need be to an input of type \`Nothing\`.`;
        return finding("mismatched-outputs", calleePlace(call), message);
      });
  });
}
