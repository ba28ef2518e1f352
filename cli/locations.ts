/** Which code locations a command is about: those that Dagster's flags name, or those discovered. */
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Subject } from "../app/locations/definer.ts";
import { historyRootOf } from "../app/locations/history.ts";
import { listLabels, withLabel } from "../app/locations/labels.ts";
import { canonicalFolder } from "../app/locations/spellings.ts";
import type { CodeLocation, CodeTarget } from "../common/model/code-location.ts";
import type { Selection } from "../common/model/run.ts";
import type { Discovery } from "../common/project/declared.ts";
import { isInside } from "../common/project/paths.ts";
import { Refusal } from "./exit.ts";
import type { ChoiceFlags, LocationFlags } from "./flags/project.ts";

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
  const workingDirectory = existingFolder(resolve(root, flags.workingDirectory ?? "."));
  const attribute = flags.attribute === undefined ? {} : { attribute: flags.attribute };
  const target = namedTarget(root, flags);
  if (target) {
    const name = target.kind === "file" ? basename(target.path) : target.name;
    return { locations: [{ name, root, workingDirectory, target, ...attribute }], problems: [] };
  }
  const { discover } = await import("../app/locations/discovery.ts");
  const { locations, problems } = discover(workingDirectory);
  return { locations: locations.map((location) => ({ ...location, ...attribute })), problems };
}

/** For a command that discovers code locations itself, unless the flags name them. */
export async function chosenProject(
  flags: LocationFlags,
  folder = ".",
): Promise<{ folder: string; locations?: CodeLocation[] }> {
  const root = existingFolder(folder);
  if (namedTarget(root, flags) ?? flags.attribute)
    return { folder: root, locations: (await findLocations(flags, folder)).locations };
  return { folder: existingFolder(resolve(root, flags.workingDirectory ?? ".")) };
}

/** Among several, and with no --location, it is the one that defines `subject`. */
export async function oneLocation(
  flags: LocationFlags & ChoiceFlags,
  subject?: Selection | Subject,
): Promise<CodeLocation> {
  const chosen = withLabel(await resolveLocations(flags), flags.location);
  if (chosen[0] && chosen.length === 1) return chosen[0];
  const named = subject && subjectOf(subject);
  if (named) return (await import("../app/locations/definer.ts")).definerOf(chosen, named);
  throw new Refusal(
    `Choose a code location with --location, -f or -m. There are: ${listLabels(chosen)}.`,
  );
}

function subjectOf(about: Selection | Subject): Subject | undefined {
  if (about.kind === "query") return { kind: "asset", name: about.query };
  return "name" in about && about.name !== undefined ? { ...about, name: about.name } : undefined;
}

export function historyRoot({ location }: ChoiceFlags): Promise<string> {
  return historyRootOf(existingFolder("."), location);
}

/** Returns its absolute path, with no links. */
export function existingFolder(path: string): string {
  if (existsSync(path) && statSync(path).isDirectory()) return canonicalFolder(resolve(path));
  throw new Refusal(`${path} is not a folder. Give the folder of a Dagster project.`);
}

function namedTarget(root: string, flags: LocationFlags): CodeTarget | undefined {
  const targets: CodeTarget[] = [];
  if (flags.pythonFile) targets.push({ kind: "file", path: fileIn(root, flags.pythonFile) });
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

/** A path from a shell may lead into the project by another spelling. Links within it are kept. */
function fileIn(root: string, written: string): string {
  const path = resolve(root, written);
  return isInside(root, path) ? path : join(canonicalFolder(dirname(path)), basename(path));
}
