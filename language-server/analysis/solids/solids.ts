/** Solids and composite solids, whose inputs and outputs are declared in lists. */
import { composeGraph, type Ports } from "../dagster/composition.ts";
import type { Invocation, Op, OpGraph, Port, ResourceUse } from "../dagster/model.ts";
import { define, made, nameFrom, type Decorate } from "../dagster/modelling.ts";
import { isContext } from "../dagster/parameters.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { given, isWhole, itemsOf, stringOf } from "../evaluator/read.ts";
import { isSequence } from "../evaluator/values.ts";
import type { Call, FunctionValue, Model, Parameter, Value } from "../evaluator/values.ts";

export const makeSolid: Decorate = (run, call, fn) => {
  const parameters = fn?.parameters.filter((each, index) => !isContext(each, index));
  const ports = portsOf(call, parameters, given(call, "input_defs"), given(call, "output_defs"));
  return newSolid(run, call, fn, ports);
};

export const makeLambdaSolid: Decorate = (run, call, fn) => {
  const output = given(call, "output_def");
  const outputs = output && run.list([output], output.at);
  const ports = portsOf(call, fn?.parameters, given(call, "input_defs"), outputs);
  return newSolid(run, call, fn, ports);
};

/** Its `compute_fn` takes the inputs as one dict, so it says nothing about them. */
export const constructSolid: Model = (run, call) => {
  const ports = portsOf(call, [], given(call, "input_defs", 1), given(call, "output_defs", 3));
  return newSolid(run, call, undefined, ports);
};

export const makeComposite: Decorate = (run, call, fn) => define(run, composeSolids(run, call, fn));

export function composeSolids(run: Evaluator, call: Call, fn: FunctionValue | undefined): OpGraph {
  const [inputs, outputs] = [given(call, "input_defs"), given(call, "output_defs")];
  const graph = composeGraph(run, call, fn, portsOf(call, fn?.parameters, inputs, outputs));
  return { ...graph, name: nameFrom(call, fn?.name, 0) };
}

function newSolid(run: Evaluator, call: Call, fn: FunctionValue | undefined, ports: Ports): Op {
  return define(run, {
    kind: "op",
    ...made(call, fn, given(call, "name", 0)?.at),
    ...ports,
    name: nameFrom(call, fn?.name, 0),
    resources: [
      ...uses("required_resource_keys", itemsOf(given(call, "required_resource_keys"))),
      ...uses(
        "io_manager_key",
        ports.outputs.map((port) => portOption(port, "io_manager_key")),
      ),
    ],
  });
}

/** A root input manager is needed only where nothing feeds its input. */
export function rootManagersOf({ definition, inputs, call }: Invocation): ResourceUse[] {
  const ports = definition.kind === "op" && !call.gap ? definition.inputs : [];
  const unfed = ports.filter(({ name }) => !inputs.has(name));
  return uses(
    "io_manager_key",
    unfed.map((port) => portOption(port, "root_manager_key")),
  );
}

function uses(via: ResourceUse["via"], keys: (Value | undefined)[]): ResourceUse[] {
  return keys.flatMap((key) => (key?.kind === "str" ? { key: key.value, via, at: key.at } : []));
}

const optionPositions = {
  input: ["name", "dagster_type", "description", "default_value", "root_manager_key"],
  output: ["dagster_type", "name", "description", "is_required", "io_manager_key"],
};

/** An argument of the port's `InputDefinition` or `OutputDefinition`. */
export function portOption(
  { declaration }: Pick<Port, "declaration">,
  name: string,
): Value | undefined {
  if (declaration?.kind !== "call") return undefined;
  const side = declaration.name === "dagster.InputDefinition" ? "input" : "output";
  const position = optionPositions[side].indexOf(name);
  return given(declaration, name, position < 0 ? undefined : position);
}

function portsOf(
  call: Call,
  parameters: Parameter[] | undefined,
  inputDefinitions: Value | undefined,
  outputDefinitions: Value | undefined,
): Ports {
  const [declared, outputs] = [inputDefinitions, outputDefinitions].map(declaredPorts);
  const inputs = (parameters ?? [])
    .filter(({ node }) => node.form !== "*" && node.form !== "**")
    .map((parameter): Port => {
      const { name, at } = parameter;
      const declaration = declared?.find((port) => port.name === name)?.declaration;
      return { name, at, parameter, declaration };
    });
  const others = declared?.filter(({ name }) => !inputs.some((port) => port.name === name)) ?? [];
  return {
    inputs: [...inputs, ...others],
    outputs: (outputDefinitions && outputs) ?? [{ name: "result", at: call.at }],
    portsKnown: !!parameters && !!declared && !!outputs && !call.gap,
  };
}

const portDefinition = /^dagster\.(Input|(Dynamic)?Output)Definition$/;

/** Nothing unless the whole list can be read. */
function declaredPorts(list: Value | undefined): Port[] | undefined {
  if (!list) return [];
  if (!isSequence(list) || !isWhole(list)) return undefined;
  const ports = list.items.flatMap((declaration): Port[] => {
    if (declaration.kind !== "call" || !portDefinition.test(declaration.name)) return [];
    const written = portOption({ declaration }, "name") ?? declaration.gap;
    const name = written ? stringOf(written) : "result";
    const dynamic = declaration.name === "dagster.DynamicOutputDefinition";
    return name === undefined
      ? []
      : [{ name, at: (written ?? declaration).at, declaration, dynamic }];
  });
  return ports.length === list.items.length ? ports : undefined;
}
