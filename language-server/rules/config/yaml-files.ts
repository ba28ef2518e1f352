/** Checks the YAML files of a workspace that hold run config. */
import { cachedBy, groupBy } from "../../../common/collections.ts";
import { parentPath } from "../../../common/project/paths.ts";
import type { Source } from "../../analysis/syntax/source.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import type { LocationContext } from "../core/context.ts";
import type { Finding } from "../core/finding.ts";
import type { Sources } from "../core/sources.ts";
import { checkSite } from "./check-site.ts";
import type { ConfigSite } from "./site.ts";
import { checkYamlNumbers, checkYamlSyntax, yamlTreeOf } from "./yaml-text.ts";
import { jobComment, siteByComment, siteByOpNames, unknownJob } from "./yaml-ties.ts";

// A project may have thousands of other YAML files, which are not worth parsing.
const mayBeRunConfig = cachedBy(({ text }: Source): boolean =>
  /^\uFEFF?["']?(ops|solids)["']?\s*:|#\s*daglens:\s*job/m.test(text),
);

/** The values of a file that is `namedInPython` are checked with the config that it is part of. */
export function checkYamlFiles(
  workspace: Workspace,
  contexts: LocationContext[],
  namedInPython: Set<Source>,
  sources: Sources,
): { findings: Finding[]; sites: ConfigSite[] } {
  const findings = [...namedInPython].flatMap((source) => checkYamlSyntax(yamlTreeOf(source)));
  const declared: ConfigSite[] = [];
  const inferred: ConfigSite[] = [];
  for (const file of workspace.files()) {
    const source = /\.ya?ml$/.test(file) ? workspace.source(file) : undefined;
    if (!source || !mayBeRunConfig(source) || namedInPython.has(source)) continue;
    const comment = jobComment(source);
    const site = comment
      ? siteByComment(contexts, source, comment)
      : siteByOpNames(contexts, source);
    if (site) (comment ? declared : inferred).push(site);
    findings.push(
      ...(site
        ? checkYamlSyntax(yamlTreeOf(source))
        : comment
          ? unknownJob(contexts, comment)
          : []),
    );
  }
  const sites = [...declared, ...allowingLayers(inferred)];
  const ofValues = sites.flatMap((site) => [
    ...checkSite(sources, site),
    ...checkYamlNumbers(site),
  ]);
  return { findings: [...findings, ...ofValues], sites };
}

/** Files in one folder for one job may be meant to be merged, so none of them has to be whole. */
function allowingLayers(sites: ConfigSite[]): ConfigSite[] {
  const groups = groupBy(sites, ({ span, target }) =>
    JSON.stringify([parentPath(span.file), target]),
  );
  return [...groups.values()].flatMap((group) =>
    group.length > 1 ? group.map((site) => ({ ...site, completeFromDepth: Infinity })) : group,
  );
}
