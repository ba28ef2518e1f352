/** Which Dagster a code location's environment holds, going by its files. No Python is run. */
import type { FileSystem } from "../../common/project/file-system.ts";
import {
  ancestors,
  baseName,
  childPath,
  isInside,
  parentPath,
} from "../../common/project/paths.ts";
import type { Analysis } from "./analysis.ts";
import type { Workspace } from "./workspace.ts";

export interface InstalledDagster {
  version: string;
  exports(name: string): boolean;
}

export function installedDagster(
  workspace: Workspace,
  analysis: Analysis,
): InstalledDagster | undefined {
  const files = workspace.texts;
  const environment = environmentOf(workspace, analysis);
  for (const folder of environment === undefined ? [] : packageFolders(files, environment)) {
    const names = [...(files.list(folder)?.keys() ?? [])];
    const [version] = names.flatMap((name) => /^dagster-(\d.*)\.dist-info$/.exec(name)?.[1] ?? []);
    if (version === undefined) continue;
    const top = files.read(childPath(childPath(folder, "dagster"), "__init__.py")) ?? "";
    // Its public names are imported `as` themselves, or are keys of a table of deprecations.
    return {
      version,
      exports: (name) => new RegExp(`\\bas ${name}\\b|^\\s*"${name}":`, "m").test(top),
    };
  }
  return undefined;
}

/** Only the one that runs would use counts, whether or not it has Dagster. */
function environmentOf(
  workspace: Workspace,
  { location, environment }: Analysis,
): string | undefined {
  const python = location.python ?? workspace.interpreters.get(location.root);
  if (python !== undefined) {
    const folder = parentPath(python);
    return /^(bin|Scripts)$/.test(baseName(folder)) ? parentPath(folder) : folder;
  }
  const project = ancestors(location.root)
    .filter((folder) => workspace.folders.some((top) => isInside(top, folder)))
    .find((folder) => workspace.texts.list(folder)?.has(".venv"));
  return environment.get("VIRTUAL_ENV") ?? (project && childPath(project, ".venv"));
}

function packageFolders(files: FileSystem, environment: string): string[] {
  const lib = childPath(environment, "lib");
  const versions = [...(files.list(lib)?.keys() ?? [])].filter((name) =>
    name.startsWith("python3"),
  );
  const libraries = [
    ...versions.map((name) => childPath(lib, name)),
    childPath(environment, "Lib"),
  ];
  return libraries.map((folder) => childPath(folder, "site-packages"));
}
