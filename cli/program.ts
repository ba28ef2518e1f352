/** Every command. Each file in commands/ declares its flags, and loads heavy work on demand. */
import { Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import { addBackfillCommand } from "./commands/backfill.ts";
import { addCheckCommand } from "./commands/check.ts";
import { addCompareCommand } from "./commands/compare.ts";
import { addCorrectionCommands } from "./commands/corrections.ts";
import { addDoctorCommand } from "./commands/doctor.ts";
import { addGraphCommand } from "./commands/graph.ts";
import { addImpactCommand } from "./commands/impact.ts";
import { addLspCommand } from "./commands/lsp.ts";
import { addMaterializeCommand } from "./commands/materialize.ts";
import { addMcpCommand } from "./commands/mcp.ts";
import { addMigrateCommand } from "./commands/migrate.ts";
import { addPreviewCommand } from "./commands/preview.ts";
import { addRefreshCommand } from "./commands/refresh.ts";
import { addReleaseCommand } from "./commands/release.ts";
import { addRunCommand } from "./commands/run.ts";
import { addRunsCommand } from "./commands/runs.ts";
import { addScheduleCommand } from "./commands/schedule.ts";
import { addSensorCommand } from "./commands/sensor.ts";
import { addServeCommand } from "./commands/serve.ts";
import { addSimulateCommand } from "./commands/simulate.ts";
import { addStatusCommand } from "./commands/status.ts";
import { addWhyCommand } from "./commands/why.ts";
import { addWorkerCommand } from "./commands/worker.ts";
import { refuseEmptyValues } from "./flags/empty.ts";

export const program = new Command("daglens")
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError("Add --help for more.")
  .hook("preAction", (_, command) => refuseEmptyValues(command))
  .exitOverride();

program.commandsGroup("Read the source, with no code run:");
addCheckCommand(program);
addGraphCommand(program);
addImpactCommand(program);
addMigrateCommand(program);
addLspCommand(program);

program.commandsGroup("Run:");
addMaterializeCommand(program);
addCompareCommand(program);
addRunCommand(program);
addBackfillCommand(program);
addRunsCommand(program);
addStatusCommand(program);
addPreviewCommand(program);
addRefreshCommand(program);

program.commandsGroup("Correct the record:");
addCorrectionCommands(program);

program.commandsGroup("Schedules, sensors and conditions:");
addScheduleCommand(program);
addSensorCommand(program);
addWhyCommand(program);
addSimulateCommand(program);

program.commandsGroup("Keep running:");
addServeCommand(program);
addMcpCommand(program);
addWorkerCommand(program);

program.commandsGroup("When something is wrong:");
addDoctorCommand(program);
addReleaseCommand(program);
program.helpCommand(true);
