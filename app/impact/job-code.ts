/**
 * The code of a job, schedule or sensor. None has a code key of its own, but the key of a whole
 * location is made of one for each statement, which holds all that the statement reaches.
 */
import { cachedBy } from "../../common/collections.ts";
import { CodeKey } from "../../common/model/code-key.ts";
import type { AssetJob, Instigator, OpJob } from "../../language-server/analysis/dagster/model.ts";
import { wiringOf } from "../../language-server/analysis/dagster/wiring.ts";
import type { Place } from "../../language-server/analysis/syntax/source.ts";
import type { Site } from "./side.ts";
import { keyAt } from "./statements.ts";

type Definition = OpJob | AssetJob | Instigator;
export type JobKind = "jobs" | "schedules" | "sensors";

export interface JobCode {
  own: CodeKey;
  /** It holds other definitions' code too, so an edit in it proves nothing. */
  shared: CodeKey;
}

// The graph shows these, so a definition that has no others needs no code to be compared.
const plainArguments = new Set(
  "name selection description job job_name target cron_schedule execution_timezone".split(" "),
);

export function jobCodeOf(site: Site, kind: JobKind, name: string): JobCode {
  const definition = definitionsIn(site).get(`${kind} ${name}`);
  if (!definition) return { own: joined([]), shared: joined([]) };
  const { at, fn, call, madeIn = [] } = definition;
  const isPlain =
    !fn &&
    definition.kind !== "job" &&
    call.args.every((each) => each.name === undefined || plainArguments.has(each.name));
  const places = [
    at,
    ...(fn ? [fn.node.name] : []),
    ...madeIn.map((frame) => frame.at),
    ...resourcePlaces(site, definition),
  ].filter(({ source }) => source.file.endsWith(".py"));
  const whole = keyAt(site, site.analysis.repository.definitions.at);
  const keys = places.map((place) => keyAt(site, place) ?? site.keys.unread);
  const isShared = (key: CodeKey): boolean => key === whole || key === site.keys.unread;
  return {
    own: joined(keys.filter((key) => !isShared(key))),
    shared: joined(isPlain ? [] : keys.filter(isShared)),
  };
}

const definitionsIn = cachedBy(({ analysis: { repository } }: Site) => {
  const entries = [
    ...repository.jobs.map(({ definition }) => ["jobs", definition] as const),
    ...repository.instigators.map((each) => [`${each.kind}s`, each] as const),
  ];
  return new Map<string, Definition>(entries.map(([kind, each]) => [`${kind} ${each.name}`, each]));
});

function resourcePlaces({ analysis: { repository } }: Site, job: Definition): Place[] {
  if (job.kind !== "job") return [];
  const { ops, gap } = wiringOf(job.graph);
  const named = ops.flatMap(({ node: { definition } }) => [
    ...("resources" in definition ? definition.resources.map(({ key }) => key) : []),
    ...(definition.fn?.parameters.map(({ name }) => name) ?? []),
  ]);
  const keys = gap ? [...repository.resources.keys()] : [...new Set(["io_manager", ...named])];
  return keys.flatMap((key) => {
    const { at, value } = repository.resources.get(key) ?? {};
    const type = value?.kind === "instance" ? value.class.at : undefined;
    return [at, value?.at, type].flatMap((place) => place ?? []);
  });
}

function joined(keys: CodeKey[]): CodeKey {
  const hashes = new Set(keys.map(({ hash }) => hash));
  return new CodeKey([...hashes].sort().join(), false, [], keys);
}
