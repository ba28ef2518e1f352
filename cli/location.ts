/** Which code locations a command is about: those that Dagster's flags name, or those discovered. */
import { existsSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Command } from "commander";
import type { CodeLocation, CodeTarget } from "../common/model/code-location.ts";
import type { Discovery } from "../common/project/declared.ts";
import { Refusal } from "./exit.ts";

export interface LocationFlags {
  pythonFile?: string;
  moduleName?: string;
  packageName?: string;
  autoloadDefsModuleName?: string;
  attribute?: string;
  workingDirectory?: string;
}

export function withLocationFlags(command: Command): Command {
  return command
    .option("-f, --python-file <file>", "the file that holds the definitions")
    .option("-m, --module-name <module>", "the module that holds the definitions")
    .option("--package-name <package>", "the installed package that holds the definitions")
    .option("--autoload-defs-module-name <module>", "a defs folder with no entry module")
    .option("-a, --attribute <name>", "the variable or function that gives the definitions")
    .option("-d, --working-directory <folder>", "goes first on the import path");
}

/** `folder` stands in for the current directory, for commands that take one as an argument. */
export async function resolveLocations(
  flags: LocationFlags,
  folder = ".",
): Promise<CodeLocation[]> {
  const { locations, problems } = await findLocations(flags, folder);
  if (locations.length > 0) return locations;
  const [problem] = problems;
  if (problem) throw new Refusal(`${problem.file} cannot be read: ${problem.message}`);
  const searched = resolve(folder, flags.workingDirectory ?? ".");
  throw new Refusal(
    `No Dagster definitions were found in ${searched}. Name them with -f FILE or -m MODULE.`,
  );
}

/** As `resolveLocations`, but finding none is an answer too. */
export async function findLocations(flags: LocationFlags, folder = "."): Promise<Discovery> {
  const root = existingFolder(folder);
  const workingDirectory = resolve(root, flags.workingDirectory ?? ".");
  const attribute = flags.attribute === undefined ? {} : { attribute: flags.attribute };
  const target = namedTarget(root, flags);
  if (target) {
    const name = target.kind === "file" ? basename(target.path) : target.name;
    return { locations: [{ name, root, workingDirectory, target, ...attribute }], problems: [] };
  }
  const { locations, problems } = await discover(existingFolder(workingDirectory));
  return { locations: locations.map((location) => ({ ...location, ...attribute })), problems };
}

/** Returns its absolute path. */
export function existingFolder(path: string): string {
  if (existsSync(path) && statSync(path).isDirectory()) return resolve(path);
  throw new Refusal(`${path} is not a folder. Give the folder of a Dagster project.`);
}

/** The root of the project that the current directory is in, else the directory itself. */
export async function projectRoot(): Promise<string> {
  const { enclosingProject } = await import("../common/project/discover.ts");
  const { disk } = await import("../language-server/disk.ts");
  return enclosingProject(disk, process.cwd()).locations[0]?.root ?? process.cwd();
}

function namedTarget(root: string, flags: LocationFlags): CodeTarget | undefined {
  const targets: CodeTarget[] = [];
  if (flags.pythonFile) targets.push({ kind: "file", path: resolve(root, flags.pythonFile) });
  if (flags.moduleName) targets.push({ kind: "module", name: flags.moduleName });
  if (flags.packageName) targets.push({ kind: "package", name: flags.packageName });
  if (flags.autoloadDefsModuleName) {
    targets.push({ kind: "defs-module", name: flags.autoloadDefsModuleName });
  }
  if (targets.length > 1) {
    throw new Refusal("Give only one of -f, -m, --package-name and --autoload-defs-module-name.");
  }
  return targets[0];
}

async function discover(folder: string): Promise<Discovery> {
  const { declaredLocations } = await import("../common/project/declared.ts");
  const { discoverLocations, enclosingProject } = await import("../common/project/discover.ts");
  const { disk } = await import("../language-server/disk.ts");
  // As in Dagster, a project file in the folder itself has the last word.
  for (const search of [declaredLocations, discoverLocations]) {
    const found = search(disk, folder);
    if (found.locations.length > 0 || found.problems.length > 0) return found;
  }
  return enclosingProject(disk, folder);
}
