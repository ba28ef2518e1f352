/** Keys and names that are used twice. */
import { nodesIn } from "../analysis/config/runnable.ts";
import type { Assets, Definition, Op, OpGraph } from "../analysis/dagster/model.ts";
import type { Repository, ResolvedAsset } from "../analysis/dagster/repository.ts";
import type { LoadedModule } from "../analysis/evaluator/unit.ts";
import type { Place } from "../analysis/syntax/source.ts";
import { cachedBy, groupBy, uniqueBy } from "./collections.ts";
import type { LocationContext } from "./context.ts";
import { findingsAtEach, type Finding } from "./finding.ts";
import { namePlace } from "./places.ts";
import { mentionsOf } from "./variables.ts";

export function duplicateKeys({ repository }: LocationContext): Finding[] {
  const findings: Finding[] = [];
  for (const [key, assets] of repository.assetsByKey) {
    if (!clash(assets)) continue;
    const places = assets.map(({ spec }) => spec.key.token);
    const message = `${assets.length} assets have the key \`${key}\`. Rename one, or give it a \`key_prefix\`.`;
    findings.push(...findingsAtEach("duplicate-asset-key", places, message, "Has the same key"));
  }
  return findings;
}

/** Dagster lets bare specs repeat, and of definitions under an undecided condition one may not exist. */
function clash(assets: ResolvedAsset[]): boolean {
  if (assets.length < 2 || assets.some(({ spec }) => spec.call.conditional)) return false;
  const [defined, bare] = [
    assets.filter(({ definition }) => definition),
    assets.filter(({ definition }) => !definition),
  ];
  return (
    defined.length > 1 ||
    defined.some(({ spec }) => bare.some((other) => other.spec.call !== spec.call))
  );
}

interface Named {
  name: string | undefined;
  definition: Definition;
  /** Copies of one definition, as a loader makes, share this. */
  identity: unknown;
}

export function duplicateNames({ repository }: LocationContext): Finding[] {
  const jobs = repository.jobs.map(({ definition }): Named => ({
    name: definition.name,
    definition,
    identity: definition.call,
  }));
  const instigators = repository.instigators.map((definition): Named => ({
    name: definition.name,
    definition,
    identity: definition.call,
  }));
  const sameJobNames = repeated(jobs, "jobs", "Give each job its own `name`.");
  return [
    ...sameJobNames,
    ...repeated(instigators, "schedules or sensors", "Give each its own `name`."),
    ...repeated(
      nodesOf(repository),
      "ops, graphs or jobs",
      "A job's graph and an asset's op are named after them, and a loader's prefix does not change that. Give each its own `name`.",
    ),
  ];
}

/** Dagster keeps all of a location's ops and graphs in one table. */
function nodesOf(repository: Repository): Named[] {
  const jobs = repository.jobs.map(({ definition }) => definition);
  const hasOwnKeys = ({ specs }: Assets): boolean =>
    specs.every(({ key }) => repository.assetsByKey.get(key.key)?.length === 1);
  const roots: (Op | OpGraph | Assets)[] = [
    ...repository.assetDefinitions.filter(
      (each) => each.execution === "materializable" && hasOwnKeys(each),
    ),
    ...jobs.flatMap((job) =>
      job.kind === "job" ? job.graph.nodes.map(({ definition }) => definition) : [],
    ),
  ];
  // An asset made by `from_op` or `from_graph` has no op of its own.
  const own = [...nodesIn(roots)].filter(({ fn }) => fn);
  const nodes = own.map((definition): Named => ({
    name: definition.kind === "assets" ? definition.opName : definition.name,
    definition,
    identity: definition.fn,
  }));
  const graphs = jobs.map((definition): Named => {
    const name = definition.kind === "job" ? definition.graph.name : definition.name;
    return {
      name,
      definition,
      identity: definition.kind === "job" ? (definition.graph.fn ?? definition.graph.call) : name,
    };
  });
  return [...nodes, ...graphs];
}

function repeated(all: Named[], plural: string, advice: string): Finding[] {
  const findings: Finding[] = [];
  for (const [name, group] of groupBy(all, ({ name }) => name)) {
    if (name === undefined || group.length < 2) continue;
    const members = uniqueBy(
      group.filter(({ definition }) => !definition.call.conditional),
      ({ identity }) => identity,
    );
    if (members.length < 2) continue;
    const places = members.map(({ definition }) => namePlace(definition));
    const message = `${members.length} ${plural} are named \`${name}\`. ${advice}`;
    findings.push(...findingsAtEach("duplicate-name", places, message, "Has the same name"));
  }
  return findings;
}

/** A second `def` of a name hides the first from loaders, unless something took hold of it between. */
export const shadowedDefinitions = cachedBy(({ unit, scope }: LoadedModule): Finding[] => {
  const { body } = scope.module.parsed;
  const functions = groupBy(
    body.filter((node) => node.kind === "function"),
    ({ name }) => name.id,
  );
  const repeats = [...functions].filter(([, nodes]) => nodes.length > 1);
  if (repeats.length === 0) return [];

  const decorated = new Set<Place | undefined>(unit.definitions.map(({ fn }) => fn?.node));
  return repeats.flatMap(([name, nodes]) =>
    nodes.slice(1).flatMap((second, index) => {
      const first = nodes[index];
      // A further decorator may have put it in a registry.
      if (!first || !decorated.has(first) || first.decorators.length > 1) return [];
      const between = body.slice(body.indexOf(first) + 1, body.indexOf(second));
      if (mentionsOf(name, [...between, ...second.decorators]).length > 0) return [];
      const message = `\`${name}\` is defined twice in this module, and Dagster sees only the last. Rename one.`;
      return findingsAtEach(
        "shadowed-definition",
        [first.name, second.name],
        message,
        "Has the same name",
      );
    }),
  );
});
