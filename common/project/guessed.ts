/** Code locations for Python files that no project file names. */
import type { CodeLocation } from "../model/code-location.ts";
import type { FileSystem } from "./file-system.ts";
import { ancestors, baseName, childPath, isInside, parentPath, partsBelow } from "./paths.ts";
import type { Folder } from "./walk.ts";

/** Also matches an integration, such as `dagster_pipes`. */
export const importsDagster = /^[ \t]*(from[ \t]+|import[ \t]+([\w., \t]*,[ \t]*)?)dagster/m;
const importsDefiner = new RegExp(`${importsDagster.source}(_dbt|_dlt|_sling)?\\b`, "m");
/** The first part of the name that is imported, which is empty if the import is relative. */
const importedTop = /^(?:from|import)[ \t]+(\w*)/gm;
const assemblesDefinitions =
  /^(\w+\s*(:[^=\n]+)?=[\s(]*(\w+\.)?(Definitions|load_defs)\b|@(\w+\.)?(definitions|repository)\b)/m;
const definesSomething =
  /^@(\w+\.)?((multi_|graph_|graph_multi_)?asset|(dbt|dlt|sling)_assets|graph|job|pipeline)\b/m;
const testName = /^(tests?|.*_tests?|test_.*|conftest)(\.py)?$/;
const rootMarkers = ["pyproject.toml", "setup.py", "dagster.yaml", ".env"];

/** Finds the files that assemble definitions, and the scripts that only hold some. */
export function guessLocations(
  files: FileSystem,
  top: string,
  folders: Folder[],
): { entries: CodeLocation[]; scripts: CodeLocation[] } {
  const entries: CodeLocation[] = [];
  const scripts: CodeLocation[] = [];
  // What lies below an entry point is taken to be a part of it.
  const claimed: string[] = [];
  for (const { path, files: names } of folders) {
    if (claimed.some((folder) => isInside(folder, path)) || isTest(top, path)) continue;
    const sources = names
      .filter((name) => name.endsWith(".py") && !testName.test(name))
      .map((name) => childPath(path, name))
      .map((file) => ({ file, text: files.read(file) ?? "" }))
      .filter(({ text }) => importsDefiner.test(text));
    const assembling = sources.filter(({ text }) => assemblesDefinitions.test(text));
    const usual = assembling.filter(({ file }) => baseName(file) === "definitions.py");
    for (const { file } of usual.length > 0 ? usual : assembling) {
      entries.push(locationOfFile(files, top, file));
    }
    if (assembling.length > 0) claimed.push(path);
    for (const { file, text } of sources) {
      if (definesSomething.test(text)) scripts.push(locationOfFile(files, top, file));
    }
  }
  return { entries, scripts: scripts.filter(({ target }) => target.kind === "file") };
}

/** How to load one file: as a module if it is in a package below `top`, else as `-f` would. */
function locationOfFile(files: FileSystem, top: string, file: string): CodeLocation {
  const folder = parentPath(file);
  const above = ancestors(folder).filter((each) => each !== top && isInside(top, each));
  const text = files.read(file) ?? "";
  const isPackage = (each: string): boolean => !!files.list(each)?.has("__init__.py");
  // A package needs no `__init__.py`, but then an import has to give it away.
  const isImported = (each: string): boolean =>
    ["from", "import"].some((word) => text.includes(`${word} ${baseName(each)}.`)) &&
    !files.list(each)?.has(baseName(each));
  const plain = above.findIndex((each) => !isPackage(each));
  const packages = plain === -1 ? above : above.slice(0, plain);
  const outermost = packages.at(-1) ?? above.find(isImported);
  if (outermost === undefined || isWrittenAsScript(files, file, outermost)) {
    const target = { kind: "file", path: file } as const;
    return { name: baseName(file), root: folder, workingDirectory: folder, target };
  }
  const workingDirectory = parentPath(outermost);
  const name = partsBelow(workingDirectory, file)
    .join(".")
    .replace(/(\.__init__)?\.py$/, "");
  const root = ancestors(workingDirectory).find(
    (each) => isInside(top, each) && rootMarkers.some((marker) => files.list(each)?.has(marker)),
  );
  return {
    name,
    root: root ?? workingDirectory,
    workingDirectory,
    target: { kind: "module", name },
  };
}

/** Despite an `__init__.py`, it imports its siblings by their bare names, which only `-f` finds. */
function isWrittenAsScript(files: FileSystem, file: string, outermost: string): boolean {
  const imported = [...(files.read(file) ?? "").matchAll(importedTop)].map(([, name = ""]) => name);
  const holds = (folder: string, name: string): boolean =>
    [name, `${name}.py`].some((entry) => files.list(folder)?.has(entry));
  if (imported.some((name) => name === "" || name === baseName(outermost))) return false;
  return imported.some(
    (name) => holds(parentPath(file), name) && !holds(parentPath(outermost), name),
  );
}

function isTest(top: string, folder: string): boolean {
  return partsBelow(top, folder).some((name) => testName.test(name));
}
