/** What the rules for one code location work from. */
import type { Analysis } from "../analysis/analysis.ts";
import type { ReadConfigFile } from "../analysis/config/run-config.ts";
import type { Assets, Op } from "../analysis/dagster/model.ts";
import type { Repository } from "../analysis/dagster/repository.ts";
import type { Sources } from "./sources.ts";

export interface LocationContext {
  analysis: Analysis;
  repository: Repository;
  sources: Sources;
  readConfigFile: ReadConfigFile;
  /** Every op and asset of the location that has a body to run. */
  computations: (Op | Assets)[];
  /** Whether a name that is not found here is sure not to exist. */
  knowsAllAssets: boolean;
  knowsAllResources: boolean;
}
