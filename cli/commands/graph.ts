import { Option, type Command } from "commander";
import type { GraphFlags } from "../graph/show.ts";
import { withLocationFlags } from "../location.ts";
import { withPythonFlag } from "../runner.ts";

export function addGraphCommand(program: Command): void {
  withPythonFlag(withLocationFlags(program.command("graph")))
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
