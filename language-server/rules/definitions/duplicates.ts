/** Keys and names that are used twice. */
import { cachedBy, groupBy, uniqueBy } from "../../../common/collections.ts";
import type {
  AssetJob,
  Assets,
  Instigator,
  Op,
  OpGraph,
  OpJob,
} from "../../analysis/dagster/model.ts";
import { usesSolidsApi } from "../../analysis/dagster/pipeline-model.ts";
import type { ResolvedAsset } from "../../analysis/dagster/repository.ts";
import type { LoadedModule } from "../../analysis/evaluator/unit.ts";
import type { Value } from "../../analysis/evaluator/values.ts";
import type { Place } from "../../analysis/syntax/source.ts";
import { composedFunctions } from "../core/bodies.ts";
import type { LocationContext } from "../core/context.ts";
import { findingsAtEach, type Finding } from "../core/finding.ts";
import { namePlace } from "../core/places.ts";
import { mentionsOf } from "../core/variables.ts";

export function duplicateKeys({ repository }: LocationContext): Finding[] {
  const findings: Finding[] = [];
  // A schedule's or a sensor's target joins the location only if no version of it is there.
  const targets = new Set<Value | undefined>(
    repository.instigators.flatMap(({ assets }) => assets),
  );
  for (const [key, all] of repository.assetsByKey) {
    if (all.length < 2) continue;
    const assets = all.filter(({ definition }) => !targets.has(definition));
    if (!clash(assets)) continue;
    const places = assets.map(({ spec }) => spec.key.token);
    const message = `${assets.length} assets have the key \`${key}\`. Rename one, or give it a \`key_prefix\`.`;
    findings.push(...findingsAtEach("duplicate-asset-key", places, message, "Has the same key"));
  }
  return findings;
}

/**
 * Dagster lets bare specs repeat, and a source asset stand beside anything. Of definitions under an
 * undecided condition, one may not exist.
 */
function clash(assets: ResolvedAsset[]): boolean {
  if (assets.length < 2 || assets.some(({ spec }) => spec.call.conditional)) return false;
  const [defined, bare] = [
    assets.filter(({ definition }) => definition),
    assets.filter(
      ({ definition, spec }) => !definition && spec.call.name !== "dagster.SourceAsset",
    ),
  ];
  return (
    defined.length > 1 ||
    defined.some(({ spec }) => bare.some((other) => other.spec.call !== spec.call))
  );
}

/** Merged definitions may share a resource's key only if they share the very object. */
export function duplicateResources({ repository }: LocationContext): Finding[] {
  const made = repository.definitions.resources.filter(({ value }) => {
    const call = value.kind === "instance" ? value.call : value;
    return (
      call?.kind === "call" &&
      !call.conditional &&
      (call !== value || call.name.endsWith("Resource"))
    );
  });
  return [...groupBy(made, ({ key }) => key)].flatMap(([key, all]) => {
    // One call that runs twice may be behind a cache.
    const places = uniqueBy(all, ({ value }) => value.at).map(({ at }) => at);
    const message = `${places.length} different resources have the key \`${key}\`. Provide it once, or share one object.`;
    return places.length > 1
      ? findingsAtEach("duplicate-name", places, message, "Has the same key")
      : [];
  });
}

type Named = Assets | Op | OpGraph | OpJob | AssetJob | Instigator;

export function duplicateNames({ repository, nodes }: LocationContext): Finding[] {
  // In a repository, a graph is one job though a schedule or sensor also targets it.
  const sharesGraphs = repository.definitions.call.name === "dagster.repository";
  const jobs = uniqueBy(
    repository.jobs.map(({ definition }) => definition),
    (job) => (sharesGraphs && job.kind === "job" && job.at === job.graph.at ? job.graph : job),
  );
  // An op job's graph is among the nodes. An asset job gets one under its own name.
  const graphs = uniqueBy(
    jobs.filter(({ kind }) => kind === "asset-job"),
    nameOf,
  );
  const hasOwnOp = (each: Named): boolean => {
    // A solid may have its pipeline's name.
    if (each.kind !== "assets") return !usesSolidsApi(each);
    // One made by `from_op` has none, and a key that is used twice has a rule of its own.
    const hasOwnKeys = each.specs.every(
      ({ key }) => repository.assetsByKey.get(key.key)?.length === 1,
    );
    return each.fn !== undefined && each.execution === "materializable" && hasOwnKeys;
  };
  const sharedTable =
    "A job's graph and an asset's op are named after them, and a loader's prefix does not change that. ";
  return [
    ...namesakes(jobs).flatMap((group) => repeated(group, "jobs")),
    ...namesakes(repository.instigators).flatMap((group) =>
      repeated(group, "schedules or sensors"),
    ),
    ...namesakes([...nodes, ...graphs]).flatMap((group) =>
      repeated(group.filter(hasOwnOp), "ops, graphs or jobs", sharedTable),
    ),
  ];
}

function nameOf(definition: Named): string | undefined {
  return definition.kind === "assets" ? definition.opName : definition.name;
}

/** The groups of more than one. */
function namesakes(all: Named[]): Named[][] {
  const [seen, repeats] = [new Set<string>(), new Set<string | undefined>()];
  for (const each of all) {
    const name = nameOf(each);
    if (name !== undefined && seen.size === seen.add(name).size) repeats.add(name);
  }
  return repeats.size === 0
    ? []
    : [
        ...groupBy(
          all.filter((each) => repeats.has(nameOf(each))),
          nameOf,
        ).values(),
      ];
}

function repeated(group: Named[], plural: string, cause = ""): Finding[] {
  // A loader's copies of one definition share its call.
  const members = uniqueBy(
    group.filter(({ call }) => !call.conditional),
    ({ call }) => call,
  );
  const [first, second] = members;
  if (!first || !second) return [];
  const message = `${members.length} ${plural} are named \`${nameOf(first) ?? ""}\`. ${cause}Give each its own \`name\`.`;
  return findingsAtEach("duplicate-name", members.map(namePlace), message, "Has the same name");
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
  const composed = new Set(composedFunctions(unit).map(({ node }) => node));
  return repeats.flatMap(([name, nodes]) =>
    nodes.slice(1).flatMap((second, index) => {
      const first = nodes[index];
      // A further decorator may have put it in a registry.
      if (!first || !decorated.has(first) || first.decorators.length > 1) return [];
      const between = body.slice(body.indexOf(first) + 1, body.indexOf(second));
      // A graph's body runs as it is defined, when the name still means the first.
      const inside = composed.has(second) ? second.body : [];
      if (mentionsOf(name, [...between, ...second.decorators, ...inside]).length > 0) return [];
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
