/** Ties YAML files to jobs: by a comment, by `config_from_files`, or by the ops that they name. */
import { listNames } from "../../../common/model/config/describe.ts";
import { fieldAt } from "../../../common/model/config/schema.ts";
import { checkConfig } from "../../../common/model/config/validate.ts";
import { entryNamed, keyName, type ConfigValue } from "../../../common/model/config/value.ts";
import { readYamlTree, type YamlTree } from "../../../common/model/config/yaml-tree.ts";
import { nearest } from "../../../common/model/nearest.ts";
import type { Span } from "../../../common/model/span.ts";
import { isInside } from "../../../common/project/paths.ts";
import { launchSchema } from "../../analysis/config/run-schema.ts";
import { boundJob } from "../../analysis/config/runnable.ts";
import type { ResolvedJob } from "../../analysis/dagster/repository.ts";
import type { Source } from "../../analysis/syntax/source.ts";
import { cachedBy } from "../collections.ts";
import type { LocationContext } from "../context.ts";
import { didYouMean, type Finding } from "../finding.ts";
import type { ConfigSite } from "./site.ts";

export const yamlTreeOf = cachedBy(({ file, text }: Source): YamlTree => readYamlTree(file, text));

/** A project may have thousands of other YAML files, which are not worth parsing. */
export const mayBeRunConfig = cachedBy(({ text }: Source): boolean =>
  /^\uFEFF?["']?ops["']?\s*:|#\s*daglens:\s*job/m.test(text),
);

interface Candidate {
  context: LocationContext;
  job: ResolvedJob;
  name: string;
}

/** For a file that no Python code names. */
export function tieYamlFile(
  contexts: LocationContext[],
  source: Source,
): { site?: ConfigSite; findings: Finding[] } {
  const around = contexts.filter(({ analysis }) => isInside(analysis.location.root, source.file));
  const nearby = around.length > 0 ? around : contexts;
  const jobsIn = (some: LocationContext[]): Candidate[] =>
    some.flatMap((context) =>
      context.repository.jobs.flatMap((job) =>
        job.definition.name === undefined ? [] : { context, job, name: job.definition.name },
      ),
    );

  const comment = jobComment(source);
  if (!comment) return { site: siteByOpNames(jobsIn(nearby), source), findings: [] };
  const named = [nearby, contexts]
    .map((some) => jobsIn(some).filter(({ name }) => name === comment.name))
    .find(({ length }) => length > 0);
  if (named) {
    // Code locations may each have a job of this name, and the file is for the one that it suits.
    const sites = named.map((candidate) => siteFor(candidate, source, comment.span));
    const faults = new Map(
      sites.map((site) => [site, sites.length > 1 ? checkConfig(site.type, site.value).length : 0]),
    );
    return {
      site: sites.toSorted((a, b) => (faults.get(a) ?? 0) - (faults.get(b) ?? 0))[0],
      findings: [],
    };
  }

  const [first] = nearby;
  const isSure = nearby.every(
    ({ repository }) =>
      repository.gaps.length === 0 &&
      repository.jobs.every(
        ({ definition }) => definition.name !== undefined || definition.kind === "asset-job",
      ),
  );
  if (!first || !isSure) return { findings: [] };
  const names = jobsIn(nearby).map(({ name }) => name);
  const meant = nearest(comment.name, names);
  const advice =
    didYouMean(meant) || (names.length > 0 ? ` The jobs are ${listNames(names, "and")}.` : "");
  const fix = first.sources.rename(comment.span, comment.name, meant);
  return {
    findings: [
      {
        rule: "unknown-job",
        span: comment.span,
        message: `No job is named \`${comment.name}\`.${advice}`,
        fix,
      },
    ],
  };
}

function jobComment({ file, text }: Source): { name: string; span: Span } | undefined {
  for (const [line, content] of text
    .replace(/^\uFEFF/, "")
    .split(/\r\n?|\n/)
    .entries()) {
    const [, lead, name] = /^(\s*#\s*daglens:\s*job\s*=\s*)(\S+)/.exec(content) ?? [];
    if (lead === undefined || name === undefined) continue;
    return {
      name,
      span: {
        file,
        start: { line, character: lead.length },
        end: { line, character: lead.length + name.length },
      },
    };
  }
  return undefined;
}

function siteByOpNames(candidates: Candidate[], source: Source): ConfigSite | undefined {
  const ops = entryNamed(yamlTreeOf(source).value, "ops");
  if (ops?.value.kind !== "mapping" || !ops.key.span) return undefined;
  const names = ops.value.entries.map(({ key }) => keyName(key));
  const fitting = candidates.filter(({ context, job }) => {
    const { graph, assets } = boundJob(context.repository, job);
    const own = new Set([
      ...(graph?.nodes ?? []).map(({ name }) => name),
      ...assets.map(({ opName }) => opName),
    ]);
    return names.length > 0 && names.every((name) => own.has(name));
  });
  const [only, ...others] = fitting;
  if (!only || others.length > 0) return undefined;
  const site = siteFor(only, source, ops.key.span);
  // Nothing says that this file is the whole of a run's config, so only the ops in it must be whole.
  return fieldAt(site.type, ["ops"]) && { ...site, completeFromDepth: 2 };
}

function siteFor({ context, job, name }: Candidate, source: Source, span: Span): ConfigSite {
  return {
    type: launchSchema(boundJob(context.repository, job), context.readConfigFile),
    value: readableValue(yamlTreeOf(source)),
    span,
    yamlFiles: [source.file],
    job: { location: context.analysis.location, name },
  };
}

/** A text that does not parse gets one message, and none about what it might have meant. */
export function readableValue({ value, fault }: YamlTree): ConfigValue {
  return fault ? { kind: "unknown" } : value;
}
