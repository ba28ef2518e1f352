/** Every variable that a project's code may be given, from the environment and from files. */
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { ancestors, baseName } from "../../common/project/paths.ts";
import type { Workspace } from "../../language-server/analysis/workspace.ts";
import { disk } from "../../language-server/disk.ts";
import { mapLeaves } from "./leaves.ts";
import { isReference, isSecretField } from "./shapes.ts";

export type Variable = [name: string, value: string];

const dotenvName = /^\.env(\.(?!example|sample|template|dist).+)?$|.\.env$/;
const assignment =
  /^[ \t]*(?:export +)?([\w.-]+)[ \t]*[=:][ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(.*))/gm;

/** A name may come more than once, since a value that another overrides is as secret. */
export function variablesOf(workspace: Workspace): Variable[] {
  const { folders, locations, texts } = workspace;
  const modules = modulesOf(workspace);
  const roots = [...folders, ...locations.map(({ location }) => location.root)];
  const near = [...new Set([...roots, ...modules.map((file) => dirname(file))])];
  const dotenvs = [
    ...near.flatMap((folder) =>
      [...(texts.list(folder)?.keys() ?? [])]
        .filter((name) => dotenvName.test(name))
        .map((name) => join(folder, name)),
    ),
    // python-dotenv looks upwards, and a `dg` workspace has a file of its own.
    ...[...new Set(near.flatMap(ancestors))].map((folder) => join(folder, ".env")),
  ];
  const placesOf = (variable: string): string[] =>
    locations.flatMap(({ environment, location }) => {
      const folder = environment.get(variable);
      return folder === undefined ? [] : resolve(location.root, folder);
    });
  const home = homedir();
  const dltFiles = [...near, home, ...placesOf("DLT_PROJECT_DIR")].map((folder) =>
    join(folder, ".dlt", "secrets.toml"),
  );
  const profiles = [
    ...[...roots, join(home, ".dbt"), ...placesOf("DBT_PROFILES_DIR")].map((folder) =>
      join(folder, "profiles.yml"),
    ),
    ...workspace.files().filter((file) => baseName(file) === "profiles.yml"),
  ];
  return [
    ...locations.flatMap(({ environment }) => [...environment]),
    ...textsOf(dotenvs).flatMap((text) => [
      ...(Object.entries(parseEnv(text)) as Variable[]),
      ...assignmentsIn(text),
    ]),
    ...textsOf(dltFiles).flatMap((text) => settingsIn(text, parseToml)),
    ...textsOf(profiles)
      .flatMap((text) => settingsIn(text, (yaml) => parseYaml(yaml, { logLevel: "error" })))
      .filter(([name]) => isSecretField(name)),
  ];
}

export function sourcesOf(workspace: Workspace): string[] {
  return modulesOf(workspace).flatMap((file) => workspace.text(file) ?? []);
}

function modulesOf({ locations }: Workspace): string[] {
  return [...new Set(locations.flatMap((analysis) => [...analysis.modules().keys()]))];
}

function textsOf(files: string[]): string[] {
  return [...new Set(files)].flatMap((file) => disk.read(file) ?? []);
}

/** A file that does not parse is read line by line, since the parser's error may quote any of them. */
function settingsIn(text: string, parse: (text: string) => unknown): Variable[] {
  let found: Variable[] = [];
  try {
    mapLeaves(parse(text), (leaf, field) => found.push([field, String(leaf)]));
  } catch {
    found = assignmentsIn(text);
  }
  return found.filter(([, value]) => !isReference(value));
}

/** As Python reads them. Node ends a value at any `#`, and at an escaped quote. */
function assignmentsIn(text: string): Variable[] {
  return [...text.matchAll(assignment)].map(([, name = "", double, single, bare = ""]) => [
    name,
    double?.replaceAll("\\n", "\n").replace(/\\(["'\\])/g, "$1") ??
      single ??
      bare.replace(/\s+#.*/, "").trim(),
  ]);
}
