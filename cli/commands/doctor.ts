import { Option, type Command } from "commander";
import type { DoctorFlags } from "../doctor/doctor.ts";
import { withProjectFlags } from "../flags/project.ts";

export function addDoctorCommand(program: Command): void {
  withProjectFlags(program.command("doctor"))
    .description("check the interpreter, Dagster, code locations, instance and history store")
    .argument("[folder]", "the project's folder", ".")
    .option("--load", "also import the project's code, to see whether it loads")
    .addOption(
      new Option(
        "--files-only",
        "start no interpreter, for a folder that you do not trust",
      ).conflicts("load"),
    )
    .option("--json", "print JSON")
    .action(async (folder: string, flags: DoctorFlags) => {
      const { showCheckup } = await import("../doctor/doctor.ts");
      await showCheckup(folder, flags);
    });
}
