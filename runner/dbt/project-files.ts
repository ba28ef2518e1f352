/** Lists the files that dbt reads when it parses a project. */
import { existsSync, readdirSync, readFileSync, type Dirent } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseYamlDocument } from "../../common/model/config/yaml-document.ts";

export interface ProjectFiles {
  /** Some may not exist. */
  files: string[];
  /** Those that were searched. */
  folders: string[];
}

type Settings = Record<string, unknown>;

const pathSettings = {
  "model-paths": "models",
  "seed-paths": "seeds",
  "macro-paths": "macros",
  "snapshot-paths": "snapshots",
  "analysis-paths": "analyses",
  "test-paths": "tests",
  "function-paths": "functions",
  "docs-paths": undefined,
  "source-paths": undefined,
  "data-paths": undefined,
};
const withPython = ["model-paths", "function-paths", "source-paths"];
const sourceFile = /\.(sql|ya?ml|csv|md|jinja2?|j2)$/i;

const packageLists = ["packages.yml", "dependencies.yml"];
export const packageFiles = [...packageLists, "package-lock.yml"];
const settingsFiles = [
  "dbt_project.yml",
  "selectors.yml",
  "catalogs.yml",
  "vars.yml",
  ".dbtignore",
];

/** `profiles` is where profiles.yml is looked for first. */
export function filesOfProject(folder: string, profiles = folder): ProjectFiles {
  const own = filesOfPackage(folder);
  const packages = installedPackages(folder).map(filesOfPackage);
  const profileFiles = [profiles, join(homedir(), ".dbt")].map((at) => join(at, "profiles.yml"));
  return {
    files: [
      ...[own, ...packages].flatMap(({ files }) => files),
      ...packageFiles.map((name) => join(folder, name)),
      ...profileFiles.filter(existsSync).slice(0, 1),
    ],
    folders: [own, ...packages].flatMap(({ folders }) => folders),
  };
}

export function countListedPackages(folder: string): number {
  const lists = packageLists.map((name) => settingsIn(join(folder, name)).packages);
  return lists.filter(Array.isArray).flat().length;
}

export function installedPackages(folder: string): string[] {
  const home = packagesFolder(folder, settingsIn(join(folder, "dbt_project.yml")));
  return entriesOf(home)
    .map(({ name }) => join(home, name))
    .filter((each) => existsSync(join(each, "dbt_project.yml")));
}

/** The installed packages by their names. */
export function packageFolders(folder: string): Map<string, string> {
  const nameOf = (home: string): string => String(settingsIn(join(home, "dbt_project.yml")).name);
  return new Map(installedPackages(folder).map((home) => [nameOf(home), home]));
}

function filesOfPackage(folder: string): ProjectFiles {
  const settings = settingsIn(join(folder, "dbt_project.yml"));
  const files = new Set(settingsFiles.map((name) => join(folder, name)));
  const folders = new Set<string>();
  const made = [packagesFolder(folder, settings), join(folder, "target"), join(folder, "logs")];

  function search(at: string, hasPython: boolean): void {
    const entries = entriesOf(at);
    if (made.includes(at) || entries.some(({ name }) => name === "pyvenv.cfg")) return;
    // dbt itself adds to the project's own folder.
    if (at !== folder) folders.add(at);
    for (const entry of entries) {
      const { name } = entry;
      if (/^[.#~]|^__pycache__$|^node_modules$/.test(name)) continue;
      if (entry.isDirectory()) search(join(at, name), hasPython);
      else if (sourceFile.test(name) || (hasPython && /\.py$/i.test(name)))
        files.add(join(at, name));
    }
  }

  for (const [setting, usual] of Object.entries(pathSettings)) {
    for (const path of [settings[setting] ?? usual ?? []].flat()) {
      // A path that Jinja makes could be any, and so could one in a file that was not understood.
      const known = settings.name && typeof path === "string" && !path.includes("{") ? path : ".";
      search(resolve(folder, known), withPython.includes(setting));
    }
  }
  return { files: [...files], folders: [...folders] };
}

function packagesFolder(folder: string, settings: Settings): string {
  const path = settings["packages-install-path"];
  return resolve(folder, typeof path === "string" ? path : "dbt_packages");
}

/** A mistake in the file is for dbt to report. */
function settingsIn(file: string): Settings {
  try {
    const options = { version: "1.1", uniqueKeys: false, logLevel: "error" } as const;
    const document = parseYamlDocument(readFileSync(file, "utf8"), options);
    return document.errors.length > 0 ? {} : { ...(document.toJS() as Settings) };
  } catch {
    return {};
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
