/** The packages of a dbt project: those that are there, and those that it only lists. */
import { childPath, resolvePath } from "../../../common/project/paths.ts";
import { unknown, type Unknown, type Value } from "../evaluator/values.ts";
import type { Mapping } from "../jinja/engine.ts";
import { listIn, mappingIn, textIn } from "./data.ts";
import type { ProjectFiles } from "./files.ts";

/** The project itself, or one that it has installed. */
export interface Package {
  name: string;
  folder: string;
  /** Its `dbt_project.yml`, rendered. */
  settings: Mapping;
}

export interface AbsentPackage {
  /** What it is likely to call itself. */
  name: string;
  gap: Unknown;
}

export const projectFile = "dbt_project.yml";

// Well-known packages that hold macros and tests, and no model.
const withoutModels = new Set(
  `assertions athena_utils audit_helper automate_dv codegen constraints dagster date expectations
  external_tables fivetran_utils meta_testing profiler snowflake_utils spark_utils trino_utils
  tsql_utils utils`.split(/\s+/),
);

/** `acme/dbt-sales.git` is most likely `sales` or `dbt_sales`, and this is the same for all three. */
export function plainName(origin: string): string {
  const last = origin.replace(/(\.git)?[\\/]*$/, "").replace(/.*[\\/:]/, "");
  return last
    .toLowerCase()
    .replaceAll("-", "_")
    .replace(/^dbt_|_dbt$/g, "");
}

const originOf = (entry: Mapping): string =>
  textIn(entry.local ?? entry.package ?? entry.git ?? entry.private ?? entry.name) ?? "a package";

export function packagesOf(
  files: ProjectFiles,
  root: Package,
  rendered: (value: Value | undefined) => Mapping,
): { packages: Package[]; absent: AbsentPackage[] } {
  const packages = [root];
  const unclaimed = new Set<string>();
  const listed: { entry: Mapping; document: Value }[] = [];
  const absent: AbsentPackage[] = [];
  const entriesOf = (document: Value | undefined): Mapping[] =>
    listIn(rendered(document).packages).map(mappingIn);

  function add(folder: string, isInstalled: boolean): boolean {
    const settings = rendered(files.yaml(childPath(folder, projectFile)));
    const name = textIn(settings.name);
    if (name === undefined) return false;
    if (packages.some((each) => each.name === name)) return true;
    packages.push({ name, folder, settings });
    if (isInstalled) unclaimed.add(plainName(name));
    readLists(folder);
    return true;
  }

  function readLists(folder: string): void {
    for (const file of ["packages.yml", "dependencies.yml"]) {
      const document = files.yaml(childPath(folder, file));
      for (const entry of entriesOf(document)) {
        const local = textIn(entry.local);
        const isThere = local !== undefined && add(resolvePath(folder, local), false);
        if (document && !isThere) listed.push({ entry, document });
      }
    }
  }

  readLists(root.folder);
  const installPath = textIn(root.settings["packages-install-path"]) ?? "dbt_packages";
  const home = resolvePath(root.folder, installPath);
  for (const name of files.list(home)?.keys() ?? []) add(childPath(home, name), true);

  const locked = entriesOf(files.yaml(childPath(root.folder, "package-lock.yml")));
  const present = new Set(packages.slice(1).map(({ name }) => plainName(name)));
  const wanted = listed.map(({ entry, document }) => {
    const [origin, folder] = [originOf(entry), textIn(entry.subdirectory)];
    const lock = locked.find(
      (each) => originOf(each) === origin && textIn(each.subdirectory) === folder,
    );
    const certain = textIn(lock?.name ?? entry.package);
    const name = plainName(certain ?? folder ?? origin);
    unclaimed.delete(name);
    return { origin, name, isGuess: certain === undefined, at: document.at };
  });
  const missing = wanted.filter(({ name }) => !present.has(name));
  // A repository may hold a package of any name, so one that nothing else asks for must be that.
  const guesses = new Set(missing.filter(({ isGuess }) => isGuess).map(({ name }) => name));
  for (const { origin, name, isGuess, at } of missing) {
    const isPublic = !isGuess || /dbt[-_]|dagster/.test(origin);
    if (isGuess && guesses.size <= unclaimed.size) continue;
    if (isPublic && withoutModels.has(name)) continue;
    absent.push({ name, gap: unknown(`${origin} is not installed; \`dbt deps\` does that`, at) });
  }
  return { packages, absent };
}
