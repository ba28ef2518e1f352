/** All that the runner holds for one Dagster instance. */
import type { InstanceId } from "../../common/model/instance.ts";
import type { Emit } from "../../common/protocol/contract.ts";
import type { RunnerEvents } from "../../common/protocol/runner.ts";
import type { Pools } from "../scheduler/pools.ts";
import type { History } from "../store/history.ts";
import type { CatchUp } from "./catch-up.ts";

export interface Instance {
  id: InstanceId;
  history: History;
  /** Reaches the clients that use this instance. */
  emit: Emit<RunnerEvents>;
  catchUp: CatchUp;
  pools: Pools;
  /** Snapshots that are still being worked out. */
  describing: Set<Promise<unknown>>;
}
