import { Option, type Command } from "commander";
import { withProjectFlags } from "../flags/project.ts";
import type { GraphFlags } from "../graph/show.ts";

export function addGraphCommand(program: Command): void {
  withProjectFlags(program.command("graph"))
    .description("print the assets, jobs, schedules and sensors, without running any code")
    .argument("[folder]", "the project's folder", ".")
    .addOption(new Option("--json", "print JSON").conflicts("mermaid"))
    .option("--mermaid", "print a Mermaid flowchart")
    .option("--loaded", "load the code through Dagster, and print what that finds")
    .action(async (folder: string, flags: GraphFlags) => {
      const { showGraph } = await import("../graph/show.ts");
      await showGraph(folder, flags);
    });
}
