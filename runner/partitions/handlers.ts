import type { PartitionCalls } from "../../common/protocol/partitions.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import type { Runner } from "../runner.ts";

export function partitionHandlers(runner: Runner): Handlers<PartitionCalls> {
  return {};
}
