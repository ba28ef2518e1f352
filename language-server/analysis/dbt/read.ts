/** Reads a dbt project from its source. No dbt is run, and no manifest is needed. */
import { cachedBy } from "../../../common/collections.ts";
import { childPath } from "../../../common/project/paths.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import type { Program, SourceFiles } from "../evaluator/program.ts";
import { unknown, type Unknown } from "../evaluator/values.ts";
import type { Place } from "../syntax/source.ts";
import { dataOf, listIn, mappingIn, textIn } from "./data.ts";
import { PackageReader } from "./drafts.ts";
import { ProjectFiles } from "./files.ts";
import { LastParse, savedStateOf } from "./last-parse.ts";
import { link } from "./linking.ts";
import type { DbtGraph } from "./nodes.ts";
import { readProject, type Project, type ProjectOptions } from "./project.ts";

export interface DbtOptions extends ProjectOptions {
  manifest: string;
}

interface Kept<Result> {
  files: ProjectFiles;
  result: Result;
}

interface SetUp {
  project: Project;
  readers: PackageReader[];
  broken: Place[];
}

interface Cache {
  setUp?: Kept<SetUp | Unknown | undefined>;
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
    cache.graph = reading(program, (files) => graphOf(program, ready, files, options));
  // It may only be read later, for a translator.
  unit.files.add(options.manifest).add(savedStateOf(options.manifest));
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
    broken: [...files.broken],
  };
}

function graphOf(
  program: Program,
  { project, readers, broken: brokenInSetUp }: SetUp,
  files: ProjectFiles,
  { folder, manifest }: DbtOptions,
): DbtGraph {
  const packages = readers.map((reader) => reader.read(files));
  const { hexDigest } = program.surroundings.tools;
  const last = new LastParse(project, files, manifest, (text) => hexDigest("sha256", text));
  const { selectors } = mappingIn(dataOf(files.yaml(childPath(folder, "selectors.yml"))));
  const broken = [...brokenInSetUp, ...files.broken];
  const { nodes, gaps } = link(
    project,
    packages.flatMap(({ drafts }) => drafts),
    last,
    broken.length > 0,
  );
  return {
    name: project.root.name,
    adapter: textIn(project.setting.target.type) ?? last.graph()?.adapter,
    project,
    stored: (node) => last.node(node),
    nodes,
    selectors: listIn(selectors),
    groups: packages.flatMap(({ groups }) => groups),
    gaps: [...broken.map((at) => unknown("a YAML file of dbt does not parse", at)), ...gaps],
    broken,
  };
}
