import type { Branded } from "./brand.ts";

/** A Dagster instance, named by the real path of its folder. Each has a history of its own. */
export type InstanceId = Branded<"InstanceId">;
