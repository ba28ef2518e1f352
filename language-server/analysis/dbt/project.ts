/** What a dbt project's own files set up: its packages, variables, target and macros. */
import { cachedBy } from "../../../common/collections.ts";
import { baseName, childPath, resolvePath } from "../../../common/project/paths.ts";
import type { Program } from "../evaluator/program.ts";
import { unknown, type Unknown, type Value } from "../evaluator/values.ts";
import { isUnread, unread, type Data, type Mapping } from "../jinja/engine.ts";
import { dataOf, listIn, mappingIn, textIn, textsIn } from "./data.ts";
import type { ProjectFiles } from "./files.ts";
import { Macros } from "./macros.ts";
import { Rendering, type Setting } from "./rendering.ts";

export interface ProjectOptions {
  folder: string;
  profilesFolder?: string;
  profile?: string;
  target?: string;
}

/** The project itself, or one that it has installed. */
export interface Package {
  name: string;
  folder: string;
  /** Its `dbt_project.yml`, rendered. */
  settings: Mapping;
}

export interface Project {
  root: Package;
  packages: Package[];
  setting: Setting;
  /** The packages that may bring models, and are not installed. */
  absent: Unknown[];
}

export const projectFile = "dbt_project.yml";

// Well-known packages that hold macros and tests, and no model.
const withoutModels =
  /(^|\/)(dbt[-_])?(utils|expectations|date|codegen|audit[-_]helper|external[-_]tables|\w+_utils|automate_dv|assertions|constraints|meta_testing|profiler)(\.git)?$|dagster(\.git)?$/;

export function readProject(
  program: Program,
  files: ProjectFiles,
  options: ProjectOptions,
): Project | Unknown | undefined {
  const document = files.yaml(childPath(options.folder, projectFile));
  if (!document) return undefined;
  if (document.kind !== "dict") return unknown(`${projectFile} does not parse`, document.at);
  const raw = mappingIn(dataOf(document));
  const name = textIn(raw.name) ?? baseName(options.folder);
  const setting: Setting = {
    renderJinja: program.surroundings.tools.renderJinja,
    variable: (variable) => program.environment.get(variable),
    target: {},
    vars: () => mappingIn(raw.vars),
    macros: new Macros(name, []),
  };
  const rendered = (value: Value | undefined): Mapping =>
    mappingIn(dataOf(value, (text) => new Rendering(setting).valueOf(text, name)));

  const profile = options.profile ?? textIn(rendered(document).profile) ?? "";
  const profiles = [options.profilesFolder, setting.variable("DBT_PROFILES_DIR"), options.folder]
    .flatMap((folder) => (folder === undefined ? [] : resolvePath(options.folder, folder)))
    .map((folder) => files.yaml(childPath(folder, "profiles.yml")))
    .find(Boolean);
  setting.target = targetOf(
    mappingIn(rendered(profiles)[profile]),
    options.target ?? setting.variable("DBT_TARGET"),
  );

  const root = { name, folder: options.folder, settings: rendered(document) };
  const { packages, absent } = packagesOf(files, root, rendered);
  const varsOf = cachedBy(({ name: own, settings }: Package): Mapping => {
    const layers = [settings, root.settings].map(({ vars }) => mappingIn(vars));
    return Object.assign({}, ...layers.flatMap((vars) => [vars, mappingIn(vars[own])])) as Mapping;
  });
  setting.vars = (wanted) => varsOf(packages.find((each) => each.name === wanted) ?? root);
  setting.macros = new Macros(
    name,
    packages.map((each) => ({
      package: each.name,
      sources: files
        .below(each.folder, pathsOf(each, "macro"))
        .flatMap(({ path }) => (path.endsWith(".sql") && files.source(path)) || []),
    })),
  );
  return { root, packages, setting, absent };
}

export function pathsOf({ settings }: Package, kind: string): string[] {
  const listed = settings[`${kind}-paths`];
  return listed ? textsIn(listed) : [`${kind}s`];
}

/** Only the fields that name things. A profile's secrets are of no use here. */
function targetOf(profile: Mapping, chosen: string | undefined): Mapping {
  const name = chosen ?? textIn(profile.target);
  if (name === undefined || isUnread(name)) return {};
  const output = mappingIn(mappingIn(profile.outputs)[name]);
  const database = output.database ?? output.dbname ?? output.project ?? output.catalog;
  const isDuckDb = output.type === "duckdb";
  return {
    name,
    type: output.type,
    schema: output.schema ?? output.dataset ?? (isDuckDb ? "main" : undefined),
    database: database ?? (isDuckDb ? duckDbName(textIn(output.path)) : undefined),
  };
}

function duckDbName(path = ":memory:"): Data {
  if (path === ":memory:") return "memory";
  return /^md:|^motherduck:/.test(path) ? unread : path.replace(/.*[\\/]|\.\w+$/g, "");
}

function packagesOf(
  files: ProjectFiles,
  root: Package,
  rendered: (value: Value | undefined) => Mapping,
): Pick<Project, "packages" | "absent"> {
  const installPath = textIn(root.settings["packages-install-path"]) ?? "dbt_packages";
  const home = resolvePath(root.folder, installPath);
  const installed = [...(files.list(home)?.keys() ?? [])].map((name) => childPath(home, name));
  const packages = [root];
  const absent: Unknown[] = [];
  const add = (folder: string): void => {
    const settings = rendered(files.yaml(childPath(folder, projectFile)));
    const name = textIn(settings.name);
    if (name !== undefined && !packages.some((each) => each.name === name))
      packages.push({ name, folder, settings });
  };
  // A local package is added as it is met, and may have packages of its own.
  for (const { folder } of packages) {
    for (const file of ["packages.yml", "dependencies.yml"]) {
      const document = files.yaml(childPath(folder, file));
      for (const entry of listIn(rendered(document).packages).map(mappingIn)) {
        const local = textIn(entry.local);
        const origin = textIn(entry.package ?? entry.git ?? entry.private ?? entry.name) ?? "";
        if (local !== undefined) add(resolvePath(folder, local));
        else if (document && installed.length === 0 && !withoutModels.test(origin))
          absent.push(unknown(`${origin} is not installed; \`dbt deps\` does that`, document.at));
      }
    }
  }
  installed.forEach(add);
  return { packages, absent };
}
