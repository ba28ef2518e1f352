/** Reads a dbt project from its source. No dbt is run, and no manifest is needed. */
import { cachedBy } from "../../../common/collections.ts";
import { childPath } from "../../../common/project/paths.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import type { Program, SourceFiles } from "../evaluator/program.ts";
import { unknown, type Unknown } from "../evaluator/values.ts";
import { dataOf, listIn, mappingIn, textIn } from "./data.ts";
import { PackageReader } from "./drafts.ts";
import { ProjectFiles } from "./files.ts";
import { link } from "./linking.ts";
import type { DbtGraph } from "./nodes.ts";
import { readProject, type Project, type ProjectOptions } from "./project.ts";
import { storedGraph } from "./stored.ts";

export interface DbtOptions extends ProjectOptions {
  manifest: string;
}

interface Kept<Result> {
  files: ProjectFiles;
  result: Result;
}

interface Cache {
  setUp?: Kept<{ project: Project; readers: PackageReader[] } | Unknown | undefined>;
  graph?: Kept<DbtGraph>;
}

// By the files' owner, since an edit may replace the program, and one project may serve many.
const caches = cachedBy<SourceFiles, [], Map<string, Cache>>(() => new Map());

/** Nothing if the folder holds no dbt project. */
export function readDbtGraph(run: Evaluator, options: DbtOptions): DbtGraph | undefined {
  const { program, unit } = run;
  const id = JSON.stringify([options, [...program.environment]]);
  const cache = caches(program.sourceFiles).get(id) ?? {};
  caches(program.sourceFiles).set(id, cache);
  const dependOn = <Result>({ files, result }: Kept<Result>): Result => {
    for (const path of files.paths()) unit.files.add(path);
    return result;
  };

  if (!cache.setUp?.files.isCurrent()) {
    cache.setUp = reading(program, (files) => setUp(program, files, options));
    cache.graph = undefined;
  }
  const ready = dependOn(cache.setUp);
  if (!ready) return undefined;
  if ("kind" in ready) {
    const nothing = { name: "", adapter: undefined, nodes: new Map(), selectors: [], groups: [] };
    return { ...nothing, gaps: [ready], broken: [ready.at] };
  }
  if (!cache.graph?.files.isCurrent())
    cache.graph = reading(program, (files) => graphOf(ready, files, options));
  // It may only be read later, for a translator.
  unit.files.add(options.manifest);
  return dependOn(cache.graph);
}

function reading<Result>(program: Program, read: (files: ProjectFiles) => Result): Kept<Result> {
  const files = new ProjectFiles(program);
  return { files, result: read(files) };
}

function setUp(
  program: Program,
  files: ProjectFiles,
  options: DbtOptions,
): NonNullable<Cache["setUp"]>["result"] {
  const project = readProject(program, files, options);
  if (!project || "kind" in project) return project;
  return {
    project,
    readers: project.packages.map((each) => new PackageReader(project, each)),
  };
}

function graphOf(
  { project, readers }: { project: Project; readers: PackageReader[] },
  files: ProjectFiles,
  { folder, manifest }: DbtOptions,
): DbtGraph {
  const packages = readers.map((reader) => reader.read(files));
  const stored = (): DbtGraph | undefined => {
    const source = files.source(manifest);
    return source && storedGraph(source, folder);
  };
  const broken = packages.flatMap((each) => each.broken);
  const { nodes, gaps } = link(
    project,
    packages.flatMap(({ drafts }) => drafts),
    stored,
    broken.length > 0,
  );
  return {
    name: project.root.name,
    adapter: textIn(project.setting.target.type) ?? stored()?.adapter,
    stored,
    nodes,
    selectors: listIn(mappingIn(dataOf(files.yaml(childPath(folder, "selectors.yml")))).selectors),
    groups: packages.flatMap(({ groups }) => groups),
    gaps: [...broken.map((at) => unknown("a YAML file of dbt does not parse", at)), ...gaps],
    broken,
  };
}
