/** The flags that say which code a command is about, and which Python runs it. */
import type { Command } from "commander";

export interface LocationFlags {
  pythonFile?: string;
  moduleName?: string;
  packageName?: string;
  autoloadDefsModuleName?: string;
  attribute?: string;
  workingDirectory?: string;
}

export interface PythonFlags {
  python?: string;
}

export interface ChoiceFlags {
  location?: string;
}

export type ProjectFlags = LocationFlags & PythonFlags;

/** Dagster's own flags for a code location, and `--python`. */
export function withProjectFlags(command: Command): Command {
  return withPythonFlag(withLocationFlags(command));
}

/** For a command that needs no Python. */
export function withLocationFlags(command: Command): Command {
  return command
    .optionsGroup("Which code, if it is not to be discovered:")
    .option("-f, --python-file <file>", "the file that holds the definitions")
    .option("-m, --module-name <module>", "the module that holds the definitions")
    .option("--package-name <package>", "the installed package that holds the definitions")
    .option(
      "--autoload-defs-module-name <module>",
      "a package to search for definitions, with all its submodules",
    )
    .option("-a, --attribute <name>", "the variable or function that gives the definitions")
    .option("-d, --working-directory <folder>", "the folder to import your code from")
    .optionsGroup("Options:");
}

export function withPythonFlag(command: Command): Command {
  const help = "the interpreter that has Dagster and the project's packages";
  return command.option("--python <path>", help);
}

export function withChoiceFlag(command: Command): Command {
  return command.option("-l, --location <name>", "the code location, if several could be meant");
}
