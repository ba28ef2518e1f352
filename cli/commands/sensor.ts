import { Option, type Command } from "commander";
import { action, addTriggerCommands } from "./triggers.ts";

export function addSensorCommand(program: Command): void {
  const { test, addNamed } = addTriggerCommands(program, "sensor");
  test.option("--cursor <cursor>", "use this cursor in place of the stored one");
  addNamed("cursor", "show, set or delete a sensor's cursor")
    .option("--set <cursor>", "the new cursor")
    .addOption(new Option("--delete", "start again with no cursor").conflicts("set"))
    .action(action("showOrSetCursor"));
}
