/** How a job's or a graph's body connects its ops. */
import { cachedBy, groupBy } from "../../../common/collections.ts";
import { typeName } from "../../analysis/config/annotations.ts";
import type { Invocation, OpGraph, Output, Port } from "../../analysis/dagster/model.ts";
import { usesSolidsApi } from "../../analysis/dagster/pipeline-model.ts";
import { given, itemsOf } from "../../analysis/evaluator/read.ts";
import type { Value } from "../../analysis/evaluator/values.ts";
import type { Place } from "../../analysis/syntax/source.ts";
import { finding, type Finding } from "../core/finding.ts";
import { calleePlace } from "../core/places.ts";
import type { Sources } from "../core/sources.ts";
import { outputsIn } from "./graph-ports.ts";
import { unfedInputs, unknownInputs } from "./inputs.ts";

export function wiringMistakes(sources: Sources, graph: OpGraph): Finding[] {
  const ofNodes = graph.nodes.flatMap((node) => [
    ...[...node.inputs].flatMap(([name, { value, at }]) => argumentMistake(node, name, value, at)),
    ...unknownInputs(sources, node),
    ...(graph.gap ? [] : unfedInputs(node)),
    ...fanInsOfPlainType(node),
    ...doubleFanOut(node),
    ...nestedFanOut(node),
  ]);
  return [
    ...ofNodes,
    ...repeatedAliases(graph),
    ...graph.fans.flatMap(fanOnPlainOutput),
    ...returnedCollect(graph),
    ...outputsTakenApart(graph),
  ];
}

function repeatedAliases({ nodes }: OpGraph): Finding[] {
  return [...groupBy(nodes, ({ name }) => name)].flatMap(([name, [, again]]) =>
    again
      ? finding(
          "duplicate-name",
          again.call.at,
          `Two nodes here are named \`${name}\`. Give each call its own alias.`,
        )
      : [],
  );
}

const plainKinds = new Set<Value["kind"]>(["none", "bool", "int", "float", "str", "path"]);

function argumentMistake(node: Invocation, input: string, value: Value, at: Place): Finding[] {
  const items = value.kind === "list" ? value.items : [value];
  const flows = items.flatMap((item) => (item.kind === "output" ? item.flow : []));
  if (flows.includes("dynamic")) {
    const message = `This output is dynamic. Use \`.map(${node.definition.fn?.name ?? "op"})\` to run once for each of its values, or \`.collect()\` to pass them all.`;
    return [finding("misused-dynamic-output", at, message)];
  }
  if (value.kind === "list" && flows.includes("collected")) {
    return [
      finding(
        "misused-dynamic-output",
        at,
        "The result of `collect()` cannot be put in a list. Pass it alone.",
      ),
    ];
  }
  if (value.kind === "instance" && !value.call && outputsIn(value).length > 1) {
    const message = `\`${input}\` takes one output, and this is all ${outputsIn(value).length} of an op's. Unpack them, and pass one.`;
    return [finding("invalid-op-argument", at, message)];
  }
  const uncalled = items.find(
    ({ kind }) => kind === "op" || kind === "graph" || kind === "invocable",
  );
  if (uncalled)
    return [
      finding(
        "invalid-op-argument",
        at,
        `\`${input}\` takes an output, and this is not called. Add \`()\`.`,
      ),
    ];
  const isData = (item: Value): boolean =>
    plainKinds.has(item.kind) ||
    (item.kind === "dict" && !item.gap) ||
    (item.kind === "instance" && item.call !== undefined);
  if (!items.some(isData) || input === "config") return [];
  const [job, op] = usesSolidsApi(node.definition) ? ["pipeline", "solid"] : ["job", "op"];
  const message = `A ${job}'s body connects ${op}s and runs none, so \`${input}\` takes another ${op}'s output. Give a fixed value in config, under \`${op}s.${node.name}.inputs\`.`;
  return [finding("invalid-op-argument", at, message)];
}

function fanInsOfPlainType({ definition, inputs }: Invocation): Finding[] {
  if (definition.kind !== "op" || usesSolidsApi(definition)) return [];
  return definition.inputs.flatMap(({ name, parameter, declaration }) => {
    const fed = inputs.get(name);
    const isFanIn = fed?.value.kind === "list" && outputsIn(fed.value).some(({ node }) => node);
    const type = declaration ? undefined : typeName(parameter?.annotation);
    if (
      !isFanIn ||
      !/^(builtins\.(int|float|str|bool|dict)|(pandas|polars)\.DataFrame)$/.test(type ?? "")
    )
      return [];
    const message = `\`${name}\` is given a list of outputs, so it has to be annotated as a list.`;
    return finding("invalid-op-argument", fed.at, message);
  });
}

function outputsTakenApart({ takenApart = [] }: OpGraph): Finding[] {
  return takenApart.flatMap(({ output: { node, flow }, at }) => {
    const source = node?.definition;
    const isKnown =
      source?.kind === "op" && source.portsKnown && !given(source.call, "output_defs");
    if (!node || !isKnown || usesSolidsApi(source)) return [];
    const fault = `This stands for an output of \`${node.name}\`, which has no value until the job runs`;
    return flow === "dynamic"
      ? finding("misused-dynamic-output", at, `${fault}. Use \`.map(...)\` to handle each item.`)
      : finding(
          "invalid-op-argument",
          at,
          `${fault}. Take it apart inside an op, or declare several outputs with \`out={...}\`.`,
        );
  });
}

function fanOnPlainOutput({ method, receiver, call }: OpGraph["fans"][number]): Finding[] {
  const source = receiver.node?.definition;
  const port =
    source?.kind === "op" && source.portsKnown
      ? source.outputs.find(({ name }) => name === receiver.name)
      : undefined;
  if (!port || receiver.flow !== "plain") return [];
  const isPlain = ({ declaration }: Port): boolean =>
    !declaration ||
    (declaration.kind === "call" && /^dagster\.Out(putDefinition)?$/.test(declaration.name));
  if (fanOutsBehind(receiver).length > 0 || !isPlain(port)) return [];
  const dynamic =
    source && usesSolidsApi(source)
      ? "output_defs=[DynamicOutputDefinition()]"
      : "out=DynamicOut()";
  const message = `\`${method}\` needs a dynamic output, and \`${receiver.node?.name ?? ""}\` has a plain one. Declare \`${dynamic}\`, and yield a \`DynamicOutput\` for each value.`;
  return [finding("misused-dynamic-output", calleePlace(call), message)];
}

function returnedCollect({ returned }: OpGraph): Finding[] {
  if (!returned || !outputsIn(returned.value).some(({ flow }) => flow === "collected")) return [];
  const message =
    "A graph cannot return the result of `collect()`. Pass it to an op, and return that op's output.";
  return [finding("misused-dynamic-output", returned.at, message)];
}

/** An op may be downstream of only one fan-out that has not been collected. */
function doubleFanOut(node: Invocation): Finding[] {
  const isFirstToJoin = outputsInto(node).every(
    (output) => !output.node || mappedOver(output.node).length < 2,
  );
  const [first, second] =
    mappedOver(node).length > 1
      ? mappedOver(node)
      : (outputsInto(node)
          .map(fanOutsCollected)
          .find(({ length }) => length > 1) ?? []);
  if (!first || !second || !isFirstToJoin) return [];
  const message = `\`${node.name}\` is downstream of two dynamic outputs, those of \`${first.name}\` and \`${second.name}\`. Collect the first before fanning out again.`;
  return [finding("misused-dynamic-output", calleePlace(node.call), message)];
}

function nestedFanOut(node: Invocation): Finding[] {
  const { definition, call } = node;
  if (definition.kind !== "graph" || mappedOver(node).length === 0) return [];
  const inner = definition.nodes.find(
    (each) => hasDynamicOutput(each) && outputsInto(each).length > 0,
  );
  if (!inner) return [];
  const fault = `\`${node.name}\` is mapped over a dynamic output, and \`${inner.name}\` inside it fans out again`;
  const isDirect = outputsInto(inner).some(({ node: source, name }) => {
    const outer = source ? undefined : node.inputs.get(name)?.value;
    return (
      outer?.kind === "output" && outer.flow !== "collected" && fanOutsBehind(outer).length > 0
    );
  });
  // Dagster notices only when the inner fan-out comes first, and is mapped.
  const isMapped = definition.fans.some(
    ({ method, receiver }) => method === "map" && receiver.node === inner,
  );
  return isDirect && isMapped
    ? [
        finding(
          "misused-dynamic-output",
          calleePlace(call),
          `${fault}. Collect the first before fanning out again.`,
        ),
      ]
    : [
        finding(
          "nested-fan-out",
          calleePlace(call),
          `${fault}. Dagster skips the steps after it, and still reports success.`,
        ),
      ];
}

function hasDynamicOutput({ definition }: Invocation): boolean {
  return definition.kind === "op" && definition.outputs.some(({ dynamic }) => dynamic);
}

function outputsInto({ inputs }: Invocation): Output[] {
  return [...inputs.values()]
    .flatMap(({ value }) => [value, ...itemsOf(value)])
    .filter((value) => value.kind === "output");
}

/** The ops whose dynamic outputs make this node run more than once. */
const mappedOver = cachedBy((node: Invocation): Invocation[] => {
  const uncollected = outputsInto(node).filter(({ flow }) => flow !== "collected");
  return [...new Set(uncollected.flatMap(fanOutsBehind))];
});

function fanOutsBehind({ node, name }: Output): Invocation[] {
  if (!node) return [];
  const isDynamic =
    node.definition.kind === "op" &&
    node.definition.outputs.some((port) => port.name === name && port.dynamic);
  return isDynamic ? [...mappedOver(node), node] : mappedOver(node);
}

function fanOutsCollected(output: Output): Invocation[] {
  return output.flow === "collected" ? fanOutsBehind(output) : [];
}
