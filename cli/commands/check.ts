import { Option, type Command } from "commander";
import type { CheckOptions } from "../check/check.ts";

export function addCheckCommand(program: Command): void {
  program
    .command("check")
    .description("find config and graph mistakes, without running any code")
    .argument("[dir]", "the folder to check", ".")
    .option("--json", "print a JSON list")
    .addOption(new Option("--github", "print GitHub Actions annotations").conflicts("json"))
    .action(async (dir: string, options: CheckOptions) => {
      const { check } = await import("../check/check.ts");
      process.exitCode = await check(dir, options);
    });
}
