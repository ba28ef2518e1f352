import { InvalidArgumentError, Option, type Command } from "commander";
import { action, addTriggerCommands } from "./triggers.ts";

export function addScheduleCommand(program: Command): void {
  const { test, addNamed } = addTriggerCommands(program, "schedule");
  test.option("--at <time>", "as if scheduled for this ISO time; the next tick by default", time);
  addNamed(
    "missed",
    "list the times that passed while the schedule was paused or the machine asleep",
  )
    .addOption(
      new Option("--run <which>", "run these, and forget the rest").choices([
        "latest",
        "all",
        "none",
      ]),
    )
    .action(action("settleMissed"));
}

function time(text: string): number {
  const parsed = /^\d{4}-\d\d-\d\dT.*(Z|[+-]\d\d:\d\d)$/.test(text) ? Date.parse(text) : NaN;
  if (!Number.isNaN(parsed)) return parsed;
  throw new InvalidArgumentError("It must be a time with an offset, such as 2025-06-02T02:00Z.");
}
