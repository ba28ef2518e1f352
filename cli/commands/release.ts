import type { Command } from "commander";
import { onDemand } from "./on-demand.ts";

const action = onDemand(() => import("../release/release.ts"));

export function addReleaseCommand(program: Command): void {
  program
    .command("release")
    .description("end the idle Python processes, so that packages can be installed on Windows")
    .argument("[folder]", "the project's folder", ".")
    .option("--json", "print JSON")
    .action(action("release"));
}
