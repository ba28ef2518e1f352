import { Option, type Command } from "commander";
import type { CheckFlags } from "../check/check.ts";

export function addCheckCommand(program: Command): void {
  program
    .command("check")
    .description("find config and graph mistakes, without running any code")
    .argument("[folder]", "the folder to check", ".")
    .option("--json", "print JSON")
    .addOption(new Option("--github", "print GitHub Actions annotations").conflicts("json"))
    .action(async (folder: string, flags: CheckFlags) => {
      const { check } = await import("../check/check.ts");
      process.exitCode = await check(folder, flags);
    });
}
