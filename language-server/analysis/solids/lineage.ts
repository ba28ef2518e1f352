/**
 * Infers a pipeline's assets from its wiring. A key is on an input's or output's definition, or
 * comes from the output's IO manager. The parents of an output are the keys of its solid's inputs.
 */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { Op, OpGraph, Port } from "../dagster/model.ts";
import type { Mode, WrittenAsset } from "../dagster/pipeline-model.ts";
import { wiringOf, type Feed } from "../dagster/wiring.ts";
import { invoke, invokeMethod } from "../evaluator/calls.ts";
import { Evaluator } from "../evaluator/evaluator.ts";
import { memberOf, stringOf } from "../evaluator/read.ts";
import { withinLimits } from "../evaluator/statements.ts";
import { Unit } from "../evaluator/unit.ts";
import { none, str, unknown, type Value } from "../evaluator/values.ts";
import { portOption } from "./solids.ts";

interface Step {
  name: string;
  solid: Op;
  feeds: Feed[];
}

interface Scene {
  run: Evaluator;
  pipeline: OpGraph;
  steps: Map<string, Step>;
  /** The instance behind each resource key of the mode. */
  manager: (key: string) => Value | undefined;
}

export function writtenAssets(outer: Evaluator, pipeline: OpGraph, modes: Mode[]): WrittenAsset[] {
  const steps = new Map<string, Step>();
  for (const { name, node, feeds } of wiringOf(pipeline).ops)
    if (node.definition.kind === "op") steps.set(name, { name, solid: node.definition, feeds });

  // These functions do not run on import, so what they do must not count as the module's doing.
  const run = new Evaluator(outer.program, Object.assign(new Unit(), { isolated: true }));
  const assets: WrittenAsset[] = [];
  withinLimits(run, pipeline.at, () => {
    for (const mode of modes) {
      const scene = { run, pipeline, steps, manager: managersOf(run, mode) };
      assets.push(...[...steps.values()].flatMap((step) => assetsOf(scene, step)));
    }
  });
  for (const unit of run.unit.uses) if (unit !== outer.unit) outer.unit.uses.add(unit);
  return assets;
}

function managersOf(run: Evaluator, { resources }: Mode): Scene["manager"] {
  const built = new Map<string, Value | undefined>();
  return (key) => {
    const resource = resources.get(key);
    if (!built.has(key) && resource?.kind === "resource" && resource.fn) {
      const context = unknown("a resource's context exists only in a run", resource.at);
      const result = invoke(run, resource.fn, [context], resource.at);
      // A generator is evaluated into the list of what it yields.
      built.set(key, result.kind === "list" ? result.items[0] : result);
    }
    return built.get(key);
  };
}

function assetsOf(scene: Scene, step: Step): WrittenAsset[] {
  const keys = step.solid.outputs.flatMap((port) => outputKey(scene, step, port) ?? []);
  if (keys.length === 0) return [];
  const parents = step.feeds.flatMap((feed) => inputKey(scene, step, feed) ?? []);
  return keys.map((key) => ({ key, parents, step: step.name, solid: step.solid }));
}

function outputKey(scene: Scene, step: Step, port: Port): AssetKey | undefined {
  const context = outputContext(scene, step, port);
  return keyIn(
    declaredKey(scene, port, context) ?? askManager(scene, port, "get_output_asset_key", context),
  );
}

function inputKey(scene: Scene, step: Step, feed: Feed): AssetKey | undefined {
  const producer = scene.steps.get(feed.from);
  const output = producer?.solid.outputs.find(({ name }) => name === feed.output);
  const input = step.solid.inputs.find(({ name }) => name === feed.input);
  if (!producer || !output || !input) return undefined;
  const context = contextOf(scene, input, {
    upstream_output: outputContext(scene, producer, output),
  });
  const own =
    declaredKey(scene, input, context) ?? askManager(scene, output, "get_input_asset_key", context);
  return own && own.kind !== "none" ? keyIn(own) : outputKey(scene, producer, output);
}

function declaredKey({ run }: Scene, port: Port, context: Value): Value | undefined {
  const key = portOption(port, "asset_key");
  return key?.kind === "function" ? invoke(run, key, [context], port.at) : key;
}

function askManager(scene: Scene, output: Port, method: string, context: Value): Value | undefined {
  const written = portOption(output, "io_manager_key");
  const manager = scene.manager(written ? (stringOf(written) ?? "") : "io_manager");
  return manager?.kind === "instance" && memberOf(manager.class, method)
    ? invokeMethod(scene.run, manager, method, [context], output.at)
    : undefined;
}

function outputContext(scene: Scene, { name }: Step, port: Port): Value {
  // A mapped step's key ends in its mapping key, which only a run knows.
  const mayBeMapped = scene.pipeline.fans.length > 0;
  return contextOf(scene, port, mayBeMapped ? {} : { step_key: str(name, port.at) });
}

function contextOf({ pipeline }: Scene, port: Port, more: Record<string, Value>): Value {
  const { at } = port;
  const attributes = {
    name: str(port.name, at),
    metadata: portOption(port, "metadata") ?? none(at),
    ...(pipeline.name === undefined ? {} : { pipeline_name: str(pipeline.name, at) }),
    ...more,
  };
  return { kind: "object", attributes, at };
}

function keyIn(value: Value | undefined): AssetKey | undefined {
  return value?.kind === "key" ? value.key : undefined;
}
