/** Ties a YAML file that no Python code names to a job: by its comment, or by the ops that it sets. */
import { cachedBy } from "../../../common/collections.ts";
import { listNames } from "../../../common/model/config/describe.ts";
import { fieldNamed } from "../../../common/model/config/schema.ts";
import { checkConfig } from "../../../common/model/config/validate.ts";
import { entryNamed, keyName } from "../../../common/model/config/value.ts";
import { nearest } from "../../../common/model/nearest.ts";
import type { Selection } from "../../../common/model/run.ts";
import type { Span } from "../../../common/model/span.ts";
import { isInside } from "../../../common/project/paths.ts";
import { launchSchema } from "../../analysis/config/run-schema.ts";
import { boundAssets, boundJob, pipelineRun } from "../../analysis/config/runnable.ts";
import type { Runnable } from "../../analysis/config/runnable.ts";
import type { Source } from "../../analysis/syntax/source.ts";
import type { LocationContext } from "../core/context.ts";
import { didYouMean, type Finding } from "../core/finding.ts";
import type { ConfigSite } from "./site.ts";
import { readableValue, yamlTreeOf } from "./yaml-text.ts";

interface Candidate {
  context: LocationContext;
  runnable: Runnable;
  selection: Selection;
}

export interface JobComment {
  name: string;
  span: Span;
}

export function jobComment({ file, text }: Source): JobComment | undefined {
  for (const [line, content] of text
    .replace(/^\uFEFF/, "")
    .split(/\r\n?|\n/)
    .entries()) {
    const [, lead, name] = /^(\s*#\s*daglens:\s*job\s*=\s*)(\S+)/.exec(content) ?? [];
    if (lead === undefined || name === undefined) continue;
    const [start, end] = [lead.length, lead.length + name.length];
    return {
      name,
      span: { file, start: { line, character: start }, end: { line, character: end } },
    };
  }
  return undefined;
}

export function siteByComment(
  contexts: LocationContext[],
  source: Source,
  { name, span }: JobComment,
): ConfigSite | undefined {
  const named = (some: LocationContext[]): Candidate[] =>
    some.flatMap(jobsOf).filter((job) => job.name === name);
  const near = named(around(contexts, source));
  const sites = (near.length > 0 ? near : named(contexts)).map((job) => siteFor(job, source, span));
  // Code locations may each have a job of this name, and the file is for the one that it suits.
  return bestFitting(sites);
}

function bestFitting(sites: ConfigSite[]): ConfigSite | undefined {
  const faultsIn = ({ type, value }: ConfigSite): number => checkConfig(type, value).length;
  return sites.toSorted((a, b) => faultsIn(a) - faultsIn(b))[0];
}

export function unknownJob(contexts: LocationContext[], { name, span }: JobComment): Finding[] {
  const hasUnreadJobs = ({ repository: { gaps, jobs } }: LocationContext): boolean =>
    gaps.length > 0 ||
    jobs.some(
      ({ definition }) =>
        definition.name === undefined && !/chedule|ensor/.test(definition.call.name),
    );
  const [first] = contexts;
  if (!first || contexts.some(hasUnreadJobs)) return [];
  const names = [...new Set(contexts.flatMap(jobsOf).map((job) => job.name))];
  const meant = nearest(name, names);
  const advice =
    didYouMean(meant) || (names.length > 0 ? ` The jobs are ${listNames(names, "and")}.` : "");
  const fix = first.sources.rename(span, name, meant);
  return [{ rule: "unknown-job", span, message: `No job is named \`${name}\`.${advice}`, fix }];
}

// Nothing says that such a file is all of a run's config, so only the ops in it have to be whole.
const depthOfAnOp = 2;

export function siteByOpNames(contexts: LocationContext[], source: Source): ConfigSite | undefined {
  const { value } = yamlTreeOf(source);
  const ops = entryNamed(value, "ops") ?? entryNamed(value, "solids");
  if (ops?.value.kind !== "mapping" || ops.value.entries.length === 0 || !ops.key.span)
    return undefined;
  const names = ops.value.entries.map(({ key }) => keyName(key));
  const nearby = around(contexts, source);
  const jobs = nearby
    .flatMap(jobsOf)
    .filter(({ opNames }) => names.every((name) => opNames.has(name)));
  const candidates: Candidate[] =
    jobs.length > 0 ? jobs : nearby.flatMap((context) => assetsNamed(context, names));
  // The modes of one pipeline share its graph.
  if (new Set(candidates.map(({ runnable }) => runnable.graph ?? runnable)).size !== 1)
    return undefined;
  const { span } = ops.key;
  const site = bestFitting(candidates.map((each) => siteFor(each, source, span)));
  return (
    site && fieldNamed(site.type, keyName(ops.key)) && { ...site, completeFromDepth: depthOfAnOp }
  );
}

function around(contexts: LocationContext[], { file }: Source): LocationContext[] {
  const holding = contexts.filter(({ analysis }) => isInside(analysis.location.root, file));
  return holding.length > 0 ? holding : contexts;
}

const jobsOf = cachedBy((context: LocationContext) =>
  context.repository.jobs.flatMap((job) => {
    const { name } = job.definition;
    if (name === undefined) return [];
    const runnable = boundJob(context.repository, job);
    const opNames = new Set([
      ...(runnable.graph?.nodes ?? []).map((node) => node.name),
      ...runnable.assets.map(({ opName }) => opName),
    ]);
    const selection: Selection = { kind: "job", name };
    const candidate = { context, runnable, selection, name, opNames };
    const { definition } = job;
    if (definition.kind !== "job" || !definition.pipeline?.modesKnown) return candidate;
    // A file does not say which solids it is run with.
    return definition.pipeline.modes.map(({ name: mode }) => ({
      ...candidate,
      runnable: pipelineRun(definition, mode, true),
      selection: { ...selection, mode },
    }));
  }),
);

/** Assets that no job selects can still be materialized with config. */
function assetsNamed(context: LocationContext, names: string[]): Candidate[] {
  const wanted = new Set<string | undefined>(names);
  const assets = context.repository.assetDefinitions.filter(({ opName }) => wanted.has(opName));
  const keys = assets.flatMap(({ specs }) => specs.map(({ key }) => key.key));
  if (assets.length !== wanted.size || keys.length === 0) return [];
  return [
    {
      context,
      runnable: boundAssets(context.repository, assets),
      selection: { kind: "assets", keys },
    },
  ];
}

function siteFor(
  { context, runnable, selection }: Candidate,
  source: Source,
  span: Span,
): ConfigSite {
  return {
    type: launchSchema(runnable, context.readConfigFile),
    value: readableValue(yamlTreeOf(source)),
    span,
    yamlFiles: [source.file],
    target: { location: context.analysis.location, selection },
  };
}
