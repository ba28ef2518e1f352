/** Every variable that a project's code may be given, from the environment and from files. */
import { dirname, join } from "node:path";
import { parseEnv } from "node:util";
import { ancestors, baseName } from "../../common/project/paths.ts";
import type { Workspace } from "../../language-server/analysis/workspace.ts";
import { disk } from "../../language-server/disk.ts";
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
  const credentials = [
    ...roots.flatMap((root) => [join(root, ".dlt", "secrets.toml"), join(root, "profiles.yml")]),
    ...workspace.files().filter((file) => baseName(file) === "profiles.yml"),
  ];
  return [
    ...locations.flatMap(({ environment }) => [...environment]),
    ...textsOf(dotenvs).flatMap((text) => [
      ...(Object.entries(parseEnv(text)) as Variable[]),
      ...assignmentsIn(text),
    ]),
    ...textsOf(credentials)
      .flatMap(assignmentsIn)
      .filter(([name, value]) => isSecretField(name) && !isReference(value)),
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

/** As Python reads them. Node ends a value at any `#`, and at an escaped quote. */
function assignmentsIn(text: string): Variable[] {
  return [...text.matchAll(assignment)].map(([, name = "", double, single, bare = ""]) => [
    name,
    double?.replaceAll("\\n", "\n").replace(/\\(["'\\])/g, "$1") ??
      single ??
      bare.replace(/\s+#.*/, "").trim(),
  ]);
}
