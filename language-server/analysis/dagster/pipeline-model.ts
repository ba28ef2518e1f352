/** What Dagster 0.11 and 0.12 add to the model. A solid is an `Op`, and a pipeline an `OpJob`. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { given, stringOf } from "../evaluator/read.ts";
import type { Call, Value } from "../evaluator/values.ts";
import type { Op } from "./model.ts";

export interface Pipeline {
  modes: Mode[];
  /** False if there may be more modes, or one has a name that cannot be read. */
  modesKnown: boolean;
  presets: Preset[];
  assets: WrittenAsset[];
}

export interface Mode {
  name: string;
  resources: Map<string, Value>;
  hasUnknownResources: boolean;
}

export interface Preset {
  name: string | undefined;
  call: Call;
  /** Absent if it cannot be read. */
  mode: string | undefined;
  /** The dict, or for a preset made from files whatever names them. */
  config: Value | undefined;
  files?: string[];
  selectsSolids: boolean;
}

/** An output that has an asset key. */
export interface WrittenAsset {
  key: AssetKey;
  parents: AssetKey[];
  /** The solid's path in its pipeline. */
  step: string;
  solid: Op;
}

/** Partition sets, schedules and sensors name their pipeline with a string. */
export interface PipelineTarget {
  name: string | undefined;
  /** Absent if none is given. */
  mode: Value | undefined;
  selectsSolids: boolean;
}

const solidsApi =
  /^dagster\.((lambda_|composite_)?solid|pipeline|(Solid|CompositeSolid|Pipeline)Definition)$/;

/** Whether it is a solid, a composite solid or a pipeline. */
export function usesSolidsApi({ call }: { call: Call }): boolean {
  return solidsApi.test(call.name);
}

export function pipelineTarget(call: Call, position?: number): PipelineTarget | undefined {
  const name = given(call, "pipeline_name", position);
  return (
    name && {
      name: stringOf(name),
      mode: given(call, "mode") ?? call.gap,
      selectsSolids: !!(given(call, "solid_selection") ?? call.gap),
    }
  );
}
