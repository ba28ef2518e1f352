import type { Command } from "commander";
import { Refusal } from "../exit.ts";

// A sensor's cursor may be any text.
const mayBeEmpty = ["--set", "--cursor"];

/** A script's unset variable must not pass for a flag that was left out. */
export function refuseEmptyValues(command: Command): void {
  const empty = command.options.find(
    (option) =>
      command.getOptionValue(option.attributeName()) === "" &&
      !mayBeEmpty.includes(option.long ?? ""),
  );
  if (empty)
    throw new Refusal(`${empty.long ?? empty.flags} is empty. Give it a value, or leave it out.`);
}
