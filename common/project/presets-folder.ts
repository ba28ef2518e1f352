import { resolvePath } from "./paths.ts";

/** It has a folder of YAML files for each selection. */
export const presetsFolder = (root: string): string => resolvePath(root, ".daglens/presets");
