/** Ops, graphs and the jobs made of them. Their wiring is in `composition.ts`. */
import type { Behaviour, Evaluator } from "../evaluator/evaluator.ts";
import { given, isWhole, namedEntries } from "../evaluator/read.ts";
import { native, unknownFrom } from "../evaluator/values.ts";
import type { Call, FunctionValue, Model, Value } from "../evaluator/values.ts";
import type { Place } from "../syntax/source.ts";
import { composeGraph, invokeNode } from "./composition.ts";
import { graphFromDependencies } from "./dependency-dict.ts";
import { hookUses, withHooksMethod } from "./hooks.ts";
import type { Invocable, Op, OpGraph, OpJob, Port, ResourceDefinition } from "./model.ts";
import {
  bindingResources,
  define,
  made,
  nameAttribute,
  nameFrom,
  returning,
  withKeywords,
} from "./modelling.ts";
import type { Decorate } from "./modelling.ts";
import { inputParameters, resourceUses } from "./parameters.ts";

export const makeOp: Decorate = (run, call, fn) => {
  const [ins, out] = [given(call, "ins"), given(call, "out")];
  const declared = namedEntries(ins);
  const inputs: Port[] = inputParameters(fn).map(({ parameter }) => {
    const { name, at } = parameter;
    return {
      name,
      at,
      parameter,
      declaration: declared.find((entry) => entry.name === name)?.value,
    };
  });
  for (const { name, key, value } of declared) {
    if (!inputs.some((input) => input.name === name))
      inputs.push({ name, at: key.at, declaration: value });
  }
  const outputs = outputsOf(out, fn?.at ?? call.at);
  for (const port of out ? [] : outputs) port.dynamic = mentionsDynamicOutput(fn?.returns);
  const isOutKnown = !out || isWhole(out) || out.kind === "call";
  const portsKnown = !!fn && !fn.signatureGap && !call.gap && (!ins || isWhole(ins)) && isOutKnown;
  const name = nameFrom(call, fn?.name);
  return define(run, {
    kind: "op",
    ...made(call, fn),
    name,
    inputs,
    outputs,
    portsKnown,
    resources: resourceUses(call, fn),
  });
};

function mentionsDynamicOutput(annotation: Value | undefined): boolean {
  if (annotation?.kind === "generic")
    return [annotation.base, ...annotation.args].some(mentionsDynamicOutput);
  return annotation?.kind === "external" && annotation.name === "dagster.DynamicOutput";
}

export const constructGraph: Model = (run, call) => define(run, graphFromDependencies(run, call));

export const constructJob: Model = (run, call) => {
  const graph = given(call, "graph_def");
  return newJob(
    run,
    call,
    undefined,
    graph?.kind === "graph" ? graph : composeGraph(run, call, undefined),
  );
};

function outputsOf(out: Value | undefined, at: Place): Port[] {
  const entries =
    out?.kind === "dict" ? namedEntries(out) : [{ name: "result", key: { at }, value: out }];
  return entries.map(({ name, key, value }) => {
    const dynamic = value?.kind === "call" && value.name === "dagster.DynamicOut";
    return { name, at: key.at, declaration: value, dynamic };
  });
}

export const makeGraph: Decorate = (run, call, fn) => define(run, composeGraph(run, call, fn));

export const makeJob: Decorate = (run, call, fn) =>
  newJob(run, call, fn, composeGraph(run, call, fn));

const toJobKeywords =
  "name description resource_defs config tags metadata logger_defs executor_def hooks".split(" ");

function toJob(run: Evaluator, graph: OpGraph, call: Call): OpJob {
  const named = { ...withKeywords(call, toJobKeywords), name: "dagster.GraphDefinition.to_job" };
  return newJob(run, named, undefined, graph);
}

function newJob(run: Evaluator, call: Call, fn: FunctionValue | undefined, graph: OpGraph): OpJob {
  const config = given(call, "config");
  const partitions =
    given(call, "partitions_def") ?? (config?.kind === "partitions" ? config : undefined);
  const name = nameFrom(call, graph.name, fn ? undefined : 0);
  const base = made(call, fn, given(call, "name", 0)?.at);
  const selected = given(call, "op_selection");
  // Which ops a selection leaves is Dagster's to say.
  const body = selected
    ? { ...graph, nodes: [], hookUses: undefined, gap: unknownFrom(selected, call.at) }
    : graph;
  return define(run, {
    kind: "job",
    ...base,
    description: base.description ?? graph.description,
    name,
    graph: body,
    partitions,
    hookUses: hookUses(call),
  });
}

export const makeResource: Decorate = (run, call, fn) =>
  define(run, { kind: "resource", ...made(call, fn) });

function configure(
  run: Evaluator,
  target: Value,
  config: Value | undefined,
  call: Call,
  name: string | undefined,
): Value {
  const configured = { of: target, config, call };
  if (target.kind === "resource") return define(run, { ...target, configured });
  return target.kind === "op" || target.kind === "graph"
    ? define(run, { ...target, name, configured })
    : call;
}

/** `configured(target)`, which is called with config or decorates a function that maps to it. */
export const configured: Model = (_, outer) =>
  native((run, call) => {
    const config = call.args[0]?.value;
    const name = nameFrom(
      call,
      nameFrom(outer, config?.kind === "function" ? config.name : undefined),
    );
    return configure(run, outer.args[0]?.value ?? outer, config, outer, name);
  }, outer.at);

function configuredMethod(self: Value, at: Place): Value {
  return native(
    (run, call) =>
      configure(
        run,
        self,
        given(call, "config_or_config_fn", 0),
        call,
        nameFrom(call, undefined, 1),
      ),
    at,
  );
}

function invocableAttribute(self: Invocable, name: string, at: Place): Value | undefined {
  if (name === "alias")
    return native((_, call) => ({ ...self, alias: call.args[0]?.value, at: call.at }), at);
  if (name === "with_hooks") return withHooksMethod(self, at);
  return name === "tag" || name === "with_retry_policy" ? returning(self, at) : undefined;
}

export const nodeBehaviour: Behaviour<Op | OpGraph> = {
  types: ({ kind }) => [kind === "op" ? "OpDefinition" : "GraphDefinition", "NodeDefinition"],
  call: (run, definition, call) => invokeNode(run, { definition }, call),
  attribute(_, self, name, at) {
    if (name === "name" || name === "__name__") return nameAttribute(self, at);
    if (name === "configured") return configuredMethod(self, at);
    if (name === "to_job" && self.kind === "graph")
      return native((run, call) => toJob(run, self, call), at);
    return invocableAttribute({ kind: "invocable", definition: self, at }, name, at);
  },
};

export const invocableBehaviour: Behaviour<Invocable> = {
  call: invokeNode,
  attribute: (_, self, name, at) => invocableAttribute(self, name, at),
};

export const jobBehaviour: Behaviour<OpJob> = {
  types: () => ["JobDefinition"],
  attribute(_, self, name, at) {
    if (name === "name") return nameAttribute(self, at);
    if (name === "graph") return self.graph;
    if (name === "partitions_def") return self.partitions;
    if (name === "with_top_level_resources") return bindingResources(self, at);
    return name === "with_hooks" ? withHooksMethod(self, at) : undefined;
  },
};

export const resourceBehaviour: Behaviour<ResourceDefinition> = {
  types: () => ["ResourceDefinition"],
  attribute: (_, self, name, at) =>
    name === "configured" ? configuredMethod(self, at) : undefined,
};
