/** What a dbt project's own files set up: its packages, variables, target and macros. */
import { cachedBy } from "../../../common/collections.ts";
import { baseName, childPath, resolvePath } from "../../../common/project/paths.ts";
import type { Program } from "../evaluator/program.ts";
import { unknown, type Unknown, type Value } from "../evaluator/values.ts";
import { isMapping, isUnread, unread, type Data, type Mapping } from "../jinja/engine.ts";
import type { Source } from "../syntax/source.ts";
import { dataOf, mappingIn, textIn, textsIn } from "./data.ts";
import type { ProjectFiles } from "./files.ts";
import { Macros } from "./macros.ts";
import { packagesOf, projectFile, type AbsentPackage, type Package } from "./packages.ts";
import { Rendering, type Setting } from "./rendering.ts";

export interface ProjectOptions {
  folder: string;
  profilesFolder?: string;
  profile?: string;
  target?: string;
  /** What `--vars` gives. */
  commandVars?: Data;
}

export interface Project {
  root: Package;
  packages: Package[];
  setting: Setting;
  macroFiles: Source[];
  /** The packages that may bring models, and are not installed. */
  absent: AbsentPackage[];
}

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
  const { commandVars = {} } = options;
  const commandVar = (wanted: string): Data | undefined =>
    isMapping(commandVars) ? commandVars[wanted] : unread;
  const setting: Setting = {
    renderJinja: program.surroundings.tools.renderJinja,
    variable: (variable) => program.environment.get(variable),
    target: {},
    // The files that set a project up see only the variables of the command line.
    var: commandVar,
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
    const written = layers.flatMap((vars) => [vars, mappingIn(vars[own])]);
    return Object.assign({}, ...written) as Mapping;
  });
  setting.projectName = name;
  setting.var = (wanted, inPackage) =>
    commandVar(wanted) ?? varsOf(packages.find((each) => each.name === inPackage) ?? root)[wanted];
  const macros = packages.map((each) => ({
    package: each.name,
    sources: files
      .below(each.folder, pathsOf(each, "macro"))
      .flatMap(({ path }) => (/\.sql$/i.test(path) && files.source(path)) || []),
  }));
  setting.macros = new Macros(name, macros, textIn(setting.target.type));
  return { root, packages, setting, absent, macroFiles: macros.flatMap(({ sources }) => sources) };
}

export function pathsOf({ settings }: Package, kind: string): string[] {
  const listed = settings[`${kind}-paths`];
  return listed ? textsIn(listed) : [kind === "analysis" ? "analyses" : `${kind}s`];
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
