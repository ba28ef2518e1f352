import type { Command } from "commander";
import { nearest } from "../../common/model/nearest.ts";

/** Adds the subcommand that runs when none is named, such as `list` for `daglens runs`. */
export function defaultCommand(parent: Command, name: string): Command {
  const command = parent.command(name, { isDefault: true });
  parent.addHelpText(
    "after",
    () => `\nThe default is \`${name}\`.\n\n${command.helpInformation()}`,
  );
  // A misspelt subcommand would otherwise be taken for an argument of this one.
  parent.hook("preSubcommand", ({ args: [word = name, ...rest], commands }, chosen) => {
    if (chosen !== command || word === name || word.startsWith("-")) return;
    const meant = nearest(
      word,
      commands.map((each) => each.name()),
    );
    const hasOwnFlag = rest.some((each) => isOnlyFor(command, each.replace(/=.*/s, "")));
    if (command.registeredArguments.length > 0 && (!meant || hasOwnFlag)) return;
    parent.error(`error: unknown command '${word}'${meant ? `\n(Did you mean ${meant}?)` : ""}`);
  });
  return command;
}

/** Whether it is a flag of this command, and of none of its siblings. */
function isOnlyFor(command: Command, flag: string): boolean {
  const takers = command.parent?.commands.filter(({ options }) =>
    options.some(({ short, long }) => flag === short || flag === long),
  );
  return takers?.length === 1 && takers[0] === command;
}
