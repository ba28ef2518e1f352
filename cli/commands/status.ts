import type { Command } from "commander";
import { withSelectionFlags } from "../flags/selection.ts";
import { onDemand } from "./on-demand.ts";

const action = onDemand(() => import("../partitions/status.ts"));

export function addStatusCommand(program: Command): void {
  const command = program
    .command("status")
    .description("show the state of each asset, check and partition, or of a job's steps");
  withSelectionFlags(command).action(action("showStatus"));
}
