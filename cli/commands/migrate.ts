import type { Command } from "commander";
import type { MigrateFlags } from "../migrate/migrate.ts";

export function addMigrateCommand(program: Command): void {
  program
    .command("migrate")
    .description("rewrite solids to ops and pipelines to jobs, and list what needs hand work")
    .argument("[folder]", "the project's folder", ".")
    .option("--write", "change the files, in place of printing a diff")
    .option("--json", "print JSON")
    .action(async (folder: string, flags: MigrateFlags) => {
      const { migrateFolder } = await import("../migrate/migrate.ts");
      await migrateFolder(folder, flags);
    });
}
