import type { Command } from "commander";
import { nearest } from "../../common/model/nearest.ts";

/** Adds the subcommand that runs when none is named, such as `list` for `daglens runs`. */
export function defaultCommand(parent: Command, name: string): Command {
  const command = parent.command(name, { isDefault: true });
  parent.addHelpText(
    "after",
    () => `\nThe default is \`${name}\`.\n\n${command.helpInformation()}`,
  );
  // A misspelt subcommand would otherwise be an argument too many for this one.
  parent.hook("preSubcommand", ({ args: [word = name], commands }, chosen) => {
    if (chosen !== command || word === name || word.startsWith("-")) return;
    const meant = nearest(
      word,
      commands.map((each) => each.name()),
    );
    parent.error(`error: unknown command '${word}'${meant ? `\n(Did you mean ${meant}?)` : ""}`);
  });
  return command;
}
