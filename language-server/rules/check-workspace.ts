/** Runs every rule on a workspace. This is the one entry point, for the editor and the CLI alike. */
import { finished, uniqueBy } from "../../common/collections.ts";
import { locationId } from "../../common/model/code-location.ts";
import { declaredLocations } from "../../common/project/declared.ts";
import { resolvePath } from "../../common/project/paths.ts";
import type { Analysis } from "../analysis/analysis.ts";
import type { ReadConfigFile } from "../analysis/config/run-config.ts";
import { withNested } from "../analysis/config/runnable.ts";
import { unknownValue } from "../analysis/config/values.ts";
import { isLoose } from "../analysis/dagster/repository.ts";
import { installedDagster } from "../analysis/installed.ts";
import type { Source } from "../analysis/syntax/source.ts";
import type { Workspace } from "../analysis/workspace.ts";
import { checkComponents } from "./components/documents.ts";
import { checkSite } from "./config/check-site.ts";
import { jobSites, launchSites, requestSites } from "./config/python-sites.ts";
import type { ConfigSite } from "./config/site.ts";
import { checkYamlFiles } from "./config/yaml-files.ts";
import { checkYamlNumbers, readableValue, yamlTreeOf } from "./config/yaml-text.ts";
import type { LocationContext } from "./core/context.ts";
import type { Diagnostic, Finding } from "./core/finding.ts";
import { Sources } from "./core/sources.ts";
import { shadowedDefinitions } from "./definitions/duplicates.ts";
import { locationRules } from "./location-rules.ts";
import { RuleSettings } from "./settings.ts";
import { isSilenced } from "./silencing.ts";
import { removedNames } from "./solids/removed-names.ts";
import { executionSites, pipelineSites } from "./solids/sites.ts";
import { checkUnit } from "./unit-rules.ts";
import { loadLooseFiles, parseAhead, unitsOf } from "./units.ts";

export interface WorkspaceReport {
  /** In the order of their files and lines. */
  diagnostics: Diagnostic[];
  /** Wherever config is written, rightly or not. */
  sites: ConfigSite[];
  sources: Sources;
}

interface Results {
  findings: Finding[];
  sites: ConfigSite[];
}

export function checkWorkspace(workspace: Workspace): WorkspaceReport {
  return finished(checkFileByFile(workspace));
}

/** Yields between files. After an edit of the workspace, it must not be resumed. */
export function* checkFileByFile(workspace: Workspace): Generator<void, WorkspaceReport> {
  yield* parseAhead(workspace);
  for (const analysis of workspace.locations) {
    analysis.modules();
    yield;
  }
  const sources = new Sources((file) => workspace.text(file));
  const namedInPython = new Set<Source>();
  const contexts = workspace.locations.map((analysis) =>
    contextOf(workspace, analysis, sources, (path) => {
      const source = workspace.source(resolvePath(analysis.location.root, path));
      if (source) namedInPython.add(source);
      return source ? readableValue(yamlTreeOf(source)) : unknownValue;
    }),
  );
  yield* loadLooseFiles(workspace);
  const results: Results[] = [];
  for (const context of contexts) {
    for (const { findings, sites } of yield* checkLocation(context))
      results.push({ findings: refusedByInstalled(workspace, context.analysis, findings), sites });
  }
  results.push(...contexts.map((context) => checkComponents(workspace, context)));
  results.push(checkYamlFiles(workspace, contexts, namedInPython, sources));
  results.push({ findings: removedNames(workspace), sites: [] });

  const settings = new RuleSettings(sources);
  for (const { location } of workspace.locations) settings.around(location.root);
  const diagnostics = applySettings(
    sources,
    settings,
    results.flatMap(({ findings }) => findings),
  );
  diagnostics.push(...applySettings(sources, settings, [...settings.findings]));
  return {
    diagnostics: diagnostics.sort(byPlace),
    sites: results.flatMap(({ sites }) => sites),
    sources,
  };
}

function contextOf(
  workspace: Workspace,
  analysis: Analysis,
  sources: Sources,
  readConfigFile: ReadConfigFile,
): LocationContext {
  const { repository } = analysis;
  // Loose definitions get their resources from whatever runs them, and perhaps their inputs too.
  const isAssembled = !isLoose(repository) || analysis.location.target.kind === "defs-module";
  const isPartOfAnother = workspace.locations.some((other) => takesIn(other, analysis));
  const graphs = repository.jobs.flatMap(({ definition }) =>
    definition.kind === "job" ? definition.graph : [],
  );
  const nodes = withNested([...repository.assetDefinitions, ...graphs]);
  return {
    analysis,
    repository,
    sources,
    readConfigFile,
    nodes,
    computations: nodes.filter((node) => node.kind !== "graph"),
    isDeclared: () =>
      declaredLocations(workspace.texts, analysis.location.root).locations.some(
        (each) => locationId(each) === locationId(analysis.location),
      ),
    knowsAllAssets:
      repository.gaps.length === 0 &&
      !isPartOfAnother &&
      (isAssembled || workspace.locations.length === 1),
    knowsAllResources: repository.resourcesComplete && !isPartOfAnother && isAssembled,
  };
}

/** Discovery may take a file for a location, when it is only merged into the one beside it. */
function takesIn(whole: Analysis, part: Analysis): boolean {
  const fileOf = ({ repository }: Analysis): string => repository.definitions.at.source.file;
  return fileOf(whole) !== fileOf(part) && whole.imports(fileOf(part));
}

function* checkLocation(context: LocationContext): Generator<void, Results[]> {
  const { analysis, sources, readConfigFile } = context;
  const modules = [...analysis.modules()];
  const units = [checkUnit(analysis.assemblyUnit, sources)];
  for (const [file, module] of modules) {
    for (const unit of unitsOf(analysis, file, module)) units.push(checkUnit(unit, sources));
    yield;
  }
  const opJobs = units.flatMap(({ jobs }) => jobs);
  const sites = [
    ...jobSites(context, opJobs),
    ...pipelineSites(context, opJobs),
    ...requestSites(context),
    ...units
      .flatMap(({ launches }) => launches)
      .flatMap((call) => [
        ...launchSites(call, readConfigFile),
        ...executionSites(call, readConfigFile),
      ]),
  ];
  const findings = [
    ...locationRules.flatMap((rule) => rule(context)),
    ...modules.flatMap(([, module]) => shadowedDefinitions(module)),
    ...sites.flatMap((site) => [...checkSite(sources, site), ...checkYamlNumbers(site)]),
  ];
  return [...units, { findings, sites }];
}

/** Where no Dagster is found, the newest is the judge. */
function refusedByInstalled(
  workspace: Workspace,
  analysis: Analysis,
  findings: Finding[],
): Finding[] {
  if (!findings.some(({ acceptedUpTo }) => acceptedUpTo)) return findings;
  const installed = installedDagster(workspace, analysis)?.version.split(".");
  const [major = Infinity, minor = 0] = installed?.map((part) => parseInt(part)) ?? [];
  return findings.filter(
    ({ acceptedUpTo: last }) => !last || major > last[0] || (major === last[0] && minor > last[1]),
  );
}

/** A factory's mistake is found once for each thing that it makes, and is shown once. */
function applySettings(
  sources: Sources,
  settings: RuleSettings,
  findings: Finding[],
): Diagnostic[] {
  const identity = ({ rule, span: { file, start } }: Finding): string =>
    `${rule} ${file}:${start.line}:${start.character}`;
  return uniqueBy(findings, identity).flatMap((finding) => {
    const severity = settings.severityOf(finding.rule, finding.span.file);
    return severity && !isSilenced(sources, finding) ? { ...finding, severity } : [];
  });
}

function byPlace({ span: a }: Diagnostic, { span: b }: Diagnostic): number {
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.start.line - b.start.line || a.start.character - b.start.character;
}
