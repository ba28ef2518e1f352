/** The code locations that a folder's project files name, in the order that Dagster tries them. */
import { parse as parseToml, TomlError } from "smol-toml";
import { parse as parseYaml } from "yaml";
import type { CodeLocation, CodeTarget } from "../model/code-location.ts";
import { dgWorkspaceOf } from "./dg-workspace.ts";
import { at, itemsAt, textAt } from "./fields.ts";
import type { FileSystem } from "./file-system.ts";
import { codeFolder, distinct } from "./locations.ts";
import {
  ancestors,
  baseName,
  childPath,
  environmentPython,
  isInside,
  parentPath,
  resolvePath,
} from "./paths.ts";

/** A project file that does not parse. */
export interface ProjectProblem {
  file: string;
  message: string;
}

export interface Discovery {
  locations: CodeLocation[];
  problems: ProjectProblem[];
}

/** A location as a project file spells it. Paths are relative to that file. */
interface Entry {
  target: CodeTarget | undefined;
  name?: string;
  directory?: string;
  attribute?: string;
  python?: string;
}

const readers: Record<string, (text: string, root: string) => Entry[]> = {
  "pyproject.toml": (text, root) => pyprojectEntries(at(parseToml(text), "tool"), root),
  "dg.toml": (text, root) => dgEntries(parseToml(text), root),
  "workspace.yaml": workspaceEntries,
  "workspace.yml": workspaceEntries,
  "dagster_cloud.yaml": cloudEntries,
};

export const projectFileNames = Object.keys(readers);

export function declaredLocations(files: FileSystem, root: string): Discovery {
  const problems: ProjectProblem[] = [];
  const listing = files.list(root);
  for (const [name, read] of Object.entries(readers)) {
    if (!listing?.has(name)) continue;
    const file = childPath(root, name);
    try {
      const locations = read(files.read(file) ?? "", root).flatMap((entry) =>
        locate(files, root, entry),
      );
      if (locations.length === 0) continue;
      const local =
        read === cloudEntries ? locations.map((each) => asDeveloped(files, each)) : locations;
      return { locations: distinct(local), problems };
    } catch (error) {
      problems.push({ file, message: withoutExcerpt(error as Error) });
    }
  }
  return { locations: [], problems };
}

/** Whether the target is in the working directory, as opposed to installed or in a container. */
export function hasSource(files: FileSystem, directory: string, target: CodeTarget): boolean {
  if (target.kind === "file")
    return !!files.list(parentPath(target.path))?.has(baseName(target.path));
  const path = resolvePath(directory, target.name.replaceAll(".", "/"));
  const siblings = files.list(parentPath(path));
  if (siblings?.has(`${baseName(path)}.py`)) return true;
  return target.kind === "defs-module"
    ? !!files.list(path)
    : !!files.list(path)?.has("__init__.py");
}

function locate(files: FileSystem, root: string, entry: Entry): CodeLocation[] {
  if (!entry.target) return [];
  const target: CodeTarget =
    entry.target.kind === "file"
      ? { kind: "file", path: resolvePath(root, entry.target.path) }
      : entry.target;
  const named = resolvePath(root, entry.directory ?? ".");
  const directory = files.list(named) ? named : root;
  const candidates = [directory, childPath(directory, "src")];
  const { attribute } = entry;
  const python =
    entry.python?.replace(/^~(?=[\\/])/, () => files.home ?? "~") ?? memberPython(files, root);
  return [
    {
      name: entry.name ?? (target.kind === "file" ? baseName(target.path) : target.name),
      root,
      workingDirectory: candidates.find((each) => hasSource(files, each, target)) ?? directory,
      target,
      ...(attribute && { attribute }),
      // A bare name is looked up on PATH.
      ...(python && { python: /[\\/]/.test(python) ? resolvePath(root, python) : python }),
    },
  ];
}

/** Code that is deployed from here may be a project further down, with its own `.venv` and `.env`. */
function asDeveloped(files: FileSystem, deployed: CodeLocation): CodeLocation {
  const own = ancestors(deployed.workingDirectory)
    .filter((folder) => folder !== deployed.root && isInside(deployed.root, folder))
    .flatMap((folder) => declaredLocations(files, folder).locations);
  return own.find((location) => codeFolder(location) === codeFolder(deployed)) ?? deployed;
}

/** `dg` gives each project of a workspace its own `.venv`, whichever environment is active. */
function memberPython(files: FileSystem, root: string): string | undefined {
  const applies = files.list(root)?.has(".venv") && dgWorkspaceOf(files, root) !== undefined;
  return applies ? environmentPython(childPath(root, ".venv")) : undefined;
}

/** A parser quotes the lines around an error, and those may hold a password. */
function withoutExcerpt(error: Error): string {
  const [headline = ""] = error.message.split("\n");
  return error instanceof TomlError
    ? `${headline} at line ${error.line}, column ${error.column}`
    : headline.replace(/:$/, "");
}

function pyprojectEntries(tool: unknown, root: string): Entry[] {
  const block = at(tool, "dagster");
  const listed = itemsAt(block, "modules").map((module) => textAt(module, "name"));
  const modules = [textAt(block, "module_name"), ...listed].filter((name) => name !== undefined);
  if (modules.length === 0) return dgEntries(at(tool, "dg"), root);
  const name = modules.length === 1 ? textAt(block, "code_location_name") : undefined;
  return modules.map((module) => ({ target: named("module", module), name }));
}

function dgEntries(dg: unknown, root: string): Entry[] {
  const project = at(dg, "project");
  const top = textAt(project, "root_module");
  if (top === undefined) return [];
  const target = at(project, "autoload_defs")
    ? named("defs-module", textAt(project, "defs_module") ?? `${top}.defs`)
    : named("module", textAt(project, "code_location_target_module") ?? `${top}.definitions`);
  return [{ target, name: textAt(project, "code_location_name") ?? baseName(root) }];
}

function workspaceEntries(text: string): Entry[] {
  return itemsAt(parseYaml(text, { merge: true }), "load_from").map((item) => {
    const [kind = ""] = Object.keys(item ?? {});
    const settings = at(item, kind);
    const source = (key: string): string | undefined => textAt(item, kind) ?? textAt(settings, key);
    const targets: Record<string, CodeTarget | undefined> = {
      python_file: file(source("relative_path")),
      python_module: named("module", source("module_name")),
      python_package: named("package", source("package_name")),
      autoload_defs_module: named("defs-module", source("module_name")),
    };
    return { ...commonSettings(settings), target: targets[kind] };
  });
}

function cloudEntries(text: string): Entry[] {
  return itemsAt(parseYaml(text, { merge: true }), "locations").map((item) => {
    const source = at(item, "code_source");
    const build = textAt(at(item, "build"), "directory") ?? ".";
    const path = textAt(source, "python_file");
    const { name, attribute, directory = build } = commonSettings(item);
    const target =
      file(path && `${build}/${path}`) ??
      named("module", textAt(source, "module_name")) ??
      named("package", textAt(source, "package_name")) ??
      named("defs-module", textAt(source, "autoload_defs_module_name"));
    return { name, attribute, directory, target };
  });
}

function commonSettings(settings: unknown): Omit<Entry, "target"> {
  return {
    name: textAt(settings, "location_name"),
    directory: textAt(settings, "working_directory"),
    attribute: textAt(settings, "attribute"),
    python: textAt(settings, "executable_path"),
  };
}

function file(path: string | undefined): CodeTarget | undefined {
  return path ? { kind: "file", path } : undefined;
}

function named(kind: Exclude<CodeTarget["kind"], "file">, name?: string): CodeTarget | undefined {
  return name ? { kind, name } : undefined;
}
