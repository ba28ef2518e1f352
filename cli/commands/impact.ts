import { Option, type Command } from "commander";
import { withLocationFlags } from "../flags/project.ts";
import type { ImpactFlags } from "../impact/show.ts";

export function addImpactCommand(program: Command): void {
  withLocationFlags(program.command("impact"))
    .description("list what this branch changes, and all that lies downstream")
    .argument("[revision]", "the branch, tag or commit to compare with; the main branch by default")
    .addOption(new Option("--json", "print JSON").conflicts("markdown"))
    .option("--markdown", "print a comment for a pull request")
    .action(async (revision: string | undefined, flags: ImpactFlags) => {
      const { showImpact } = await import("../impact/show.ts");
      await showImpact(revision, flags);
    });
}
