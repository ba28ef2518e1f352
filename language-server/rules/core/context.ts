/** What the rules for one code location work from. */
import type { Analysis } from "../../analysis/analysis.ts";
import type { ReadConfigFile } from "../../analysis/config/run-config.ts";
import type { Assets, Op, OpGraph } from "../../analysis/dagster/model.ts";
import type { Repository } from "../../analysis/dagster/repository.ts";
import type { Sources } from "./sources.ts";

export interface LocationContext {
  analysis: Analysis;
  repository: Repository;
  sources: Sources;
  readConfigFile: ReadConfigFile;
  /** Its assets, and every graph and op at any depth. */
  nodes: (Op | OpGraph | Assets)[];
  /** Those of them that have a body to run. */
  computations: (Op | Assets)[];
  /** Whether a project file names the location, so that it is known how Dagster loads it. */
  isDeclared: () => boolean;
  /** Whether a name that is not found here is sure not to exist. */
  knowsAllAssets: boolean;
  knowsAllResources: boolean;
}
