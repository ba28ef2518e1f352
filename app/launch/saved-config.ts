/** Config that a launch names in place of giving it: a preset, or what was last used. */
import type { RunSpec } from "../../common/model/run.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import { rememberedChoices } from "./memory.ts";
import { existingPresetFile } from "./presets.ts";
import { selectionName } from "./selection.ts";

export interface SavedConfig {
  preset?: string;
  lastUsed?: boolean;
}

/** A preset goes under the spec's own files and config. */
export async function withSavedConfig<Spec extends RunSpec>(
  spec: Spec,
  { preset, lastUsed }: SavedConfig,
): Promise<Spec> {
  if (lastUsed) {
    const { config } = rememberedChoices(spec);
    if (!config)
      throw refusal("no-remembered-config", { selection: selectionName(spec.selection) });
    return { ...spec, config };
  }
  if (preset === undefined) return spec;
  return {
    ...spec,
    configFiles: [await existingPresetFile(spec, preset), ...(spec.configFiles ?? [])],
  };
}
