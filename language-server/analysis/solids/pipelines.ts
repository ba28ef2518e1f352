/** Pipelines, with their modes and presets. */
import { resolvePath } from "../../../common/project/paths.ts";
import { graphFromDependencies } from "../dagster/dependency-dict.ts";
import type { OpGraph, OpJob } from "../dagster/model.ts";
import { define, itemsGiven, type Decorate } from "../dagster/modelling.ts";
import type { Mode, Preset } from "../dagster/pipeline-model.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { allKnown, given, isWhole, itemsOf, namedEntries, stringOf } from "../evaluator/read.ts";
import type { Call, Model, Value } from "../evaluator/values.ts";
import { writtenAssets } from "./lineage.ts";
import { composeSolids } from "./solids.ts";

const defaultMode = "default";

export const makePipeline: Decorate = (run, call, fn) =>
  newPipeline(run, composeSolids(run, call, fn));

export const constructPipeline: Model = (run, call) =>
  newPipeline(run, graphFromDependencies(run, call));

function newPipeline(run: Evaluator, graph: OpGraph): OpJob {
  const { at, call, fn, name, description } = graph;
  const { items, gap } = itemsGiven(run, call, "mode_defs");
  const read = items.flatMap((item) => modeOf(item) ?? []);
  const modes: Mode[] =
    items.length > 0 || gap
      ? read
      : [{ name: defaultMode, resources: new Map(), hasUnknownResources: false }];
  const pipeline = {
    modes,
    modesKnown: !gap && read.length === items.length,
    presets: itemsGiven(run, call, "preset_defs").items.flatMap(
      (item) => presetOf(run, item) ?? [],
    ),
    assets: writtenAssets(run, graph, modes),
  };
  return define(run, { kind: "job", at, call, fn, name, description, graph, pipeline });
}

function modeOf(call: Value): Mode | undefined {
  if (call.kind !== "call" || !call.name.startsWith("dagster.ModeDefinition")) return undefined;
  const isShorthand = call.name.endsWith(".from_resources");
  const name = modeNamed(given(call, "name", isShorthand ? 1 : 0) ?? call.gap);
  const dict = isShorthand ? given(call, "resources", 0) : given(call, "resource_defs", 1);
  if (name === undefined) return undefined;
  return {
    name,
    resources: new Map(namedEntries(dict).map((entry) => [entry.name, entry.value])),
    hasUnknownResources: isShorthand || (dict ? !isWhole(dict) : call.gap !== undefined),
  };
}

export function modeNamed(written: Value | undefined): string | undefined {
  return written ? stringOf(written) : defaultMode;
}

const configKeywords: Record<string, string | undefined> = {
  "dagster.PresetDefinition": "run_config",
  "dagster.PresetDefinition.from_files": "config_files",
  "dagster.PresetDefinition.from_pkg_resources": "pkg_resource_defs",
  "dagster.PresetDefinition.from_yaml_strings": "yaml_strings",
};

function presetOf(run: Evaluator, call: Value): Preset | undefined {
  const keyword = call.kind === "call" ? configKeywords[call.name] : undefined;
  if (call.kind !== "call" || !keyword) return undefined;
  const config = given(call, keyword, 1) ?? call.gap;
  const files = itemsOf(config).map((item) =>
    keyword === "config_files" ? stringOf(item) : packagedFile(run, item, call),
  );
  return {
    name: stringOf(given(call, "name", 0)),
    call,
    mode: modeNamed(given(call, "mode", 3) ?? call.gap),
    config,
    files: keyword !== "run_config" && isWhole(config) && allKnown(files) ? files : undefined,
    selectsSolids: !!(given(call, "solid_selection", 2) ?? call.gap),
  };
}

/** From a pair of a package's name and a file in it. */
function packagedFile(run: Evaluator, pair: Value, { at }: Call): string | undefined {
  const [name, file] = itemsOf(pair).map(stringOf);
  const folder = name === undefined ? undefined : run.program.find(name, at)?.folders[0];
  return folder === undefined || file === undefined ? undefined : resolvePath(folder, file);
}
