/** The jobs that a branch touches, and the schedules and sensors that start those. */
import { groupBy } from "../../common/collections.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Graph, Job } from "../../common/model/graph.ts";
import { fewOf } from "../../common/model/few-of.ts";
import type { Impact, Touched } from "../../common/model/impact.ts";
import { stirredSites, type Marks } from "./assets.ts";
import { jobCodeOf, type JobKind } from "./job-code.ts";
import { without, type Differences } from "./reasons.ts";
import { partnerOf, type Side, type Site } from "./side.ts";

interface Placed<Item> {
  item: Item;
  site: Site;
}

/** Reasons, by the change that they show. */
type Findings = Partial<Record<"changed" | "affected" | "unknown", (string | false)[]>>;

export function touchedBy(
  base: Side,
  head: Side,
  marks: Marks,
  differences: Differences,
): Pick<Impact, JobKind> {
  const sides = [base, head] as const;
  const stirred = stirredSites(base, head, marks);
  const throughAssets = (keys: AssetKey[], verb: string): Findings => {
    const among = (...changes: string[]): string[] =>
      keys.filter((key) => changes.includes(marks.get(key)?.change ?? "")).sort();
    const [sure, unsure] = [among("added", "changed", "downstream"), among("unknown")];
    return {
      affected: [sure.length > 0 && `${verb} ${fewOf(sure)}`],
      unknown: [unsure.length > 0 && `${verb} ${fewOf(unsure)}`],
    };
  };
  const inCode = (kind: JobKind, name: string, was: Site, is: Site): Findings => {
    if (was.keys.unread.hash === is.keys.unread.hash) return {};
    const [old, current] = [jobCodeOf(was, kind, name), jobCodeOf(is, kind, name)];
    const reasons = differences.inCode([was, old.own], [is, current.own]);
    const isBroken = reasons.some((reason) => reason.kind === "broken");
    const isInDoubt = reasons.length === 0 && old.shared.hash !== current.shared.hash;
    return {
      unknown: [isInDoubt && "code that it shares with other definitions has changed"],
      [isBroken ? "unknown" : "changed"]: reasons.map(({ text }) => text),
    };
  };

  const jobs = compared(sides, "jobs", (before, { item, site }) => [
    { changed: inJob(before.item, item, marks) },
    inCode("jobs", item.name, before.site, site),
    item.kind === "assets" ? throughAssets(item.assets, "runs") : {},
    {
      unknown: [
        item.kind === "assets" &&
          !!item.unsure &&
          stirred.has(site) &&
          "not all of its assets are read",
      ],
    },
  ]);

  const jobsBySite = groupBy(jobs, ({ site }) => site);
  /** Its code reaches that of its jobs, whose edits are not its own. */
  const asTrigger = (own: Findings, site: Site, names: string[]): Findings[] => {
    const started = jobsBySite.get(site)?.filter(({ name }) => names.includes(name)) ?? [];
    const theirs = started.flatMap(({ reasons }) => reasons);
    return [
      { ...own, changed: without(own.changed ?? [], theirs) },
      ...started.map(({ name, change }) => ({
        [change === "unknown" ? change : "affected"]: [`starts ${name}`],
      })),
    ];
  };
  const schedules = compared(sides, "schedules", ({ item: old, site: was }, { item, site }) => [
    {
      changed: [
        moved("cron", old.cron.join(", "), item.cron.join(", ")),
        moved("time zone", old.timezone, item.timezone),
        moved("job", old.job, item.job),
      ],
    },
    ...asTrigger(inCode("schedules", item.name, was, site), site, [item.job ?? []].flat()),
  ]);
  const sensors = compared(sides, "sensors", ({ item: old, site: was }, { item, site }) => [
    { changed: [moved("jobs", old.jobs.join(", "), item.jobs.join(", "))] },
    ...asTrigger(inCode("sensors", item.name, was, site), site, item.jobs),
    throughAssets([...new Set(item.covers?.map(({ asset }) => asset))], "automates"),
  ]);
  return {
    jobs: named(jobs, sides),
    schedules: named(schedules, sides),
    sensors: named(sensors, sides),
  };
}

function inJob(old: Job, job: Job, marks: Marks): (string | false)[] {
  const membersOf = (each: Job): string[] =>
    each.kind === "assets" ? each.assets : each.ops.map(({ name }) => name);
  const beyond = (one: Job, other: Job): string[] =>
    without(membersOf(one), membersOf(other))
      .filter((name) => marks.get(name as AssetKey)?.change !== "unknown")
      .sort();
  const [gained, lost] = [beyond(job, old), beyond(old, job)];
  const wiringOf = (each: Job): string => JSON.stringify(each.kind === "ops" && each.edges);
  return [
    gained.length > 0 && `now runs ${fewOf(gained)}`,
    lost.length > 0 && `no longer runs ${fewOf(lost)}`,
    gained.length + lost.length === 0 &&
      wiringOf(old) !== wiringOf(job) &&
      "its ops are wired anew",
    moved("partitions", old.partitions?.summary, job.partitions?.summary),
  ];
}

function moved(what: string, was = "", is = ""): string | false {
  return was !== is && `${what}: was ${was || "none"}, now ${is || "none"}`;
}

type Found = Touched & { site: Site };

function compared<Kind extends JobKind>(
  [base, head]: readonly [Side, Side],
  kind: Kind,
  examine: (before: Placed<Graph[Kind][number]>, now: Placed<Graph[Kind][number]>) => Findings[],
): Found[] {
  const byName = ({ sites }: Side): Map<string, Placed<Graph[Kind][number]>[]> =>
    groupBy(
      sites.flatMap((site) => site.graph[kind].map((item) => ({ item, site }))),
      ({ item }) => item.name,
    );
  const [earlier, current] = [byName(base), byName(head)];
  const [hiddenBefore, hiddenNow] = [base.gapBeyond(head), head.gapBeyond(base)];
  const found: Found[] = [];
  for (const [name, all] of current) {
    const unmatched = new Set(earlier.get(name));
    const hasOwn = ({ site }: Placed<unknown>): boolean =>
      all.some((now) => now.site.id === site.id);
    for (const now of all) {
      const { site } = now;
      const free = [...unmatched].filter((old) => old.site.id === site.id || !hasOwn(old));
      const before = partnerOf(now, free);
      if (!before) {
        const reasons = hiddenBefore ? ["may be new"] : [];
        found.push({ name, site, change: hiddenBefore ? "unknown" : "added", reasons });
        continue;
      }
      unmatched.delete(before);
      const findings = examine(before, now);
      const shown = (["changed", "affected", "unknown"] as const).flatMap((change) =>
        findings
          .flatMap((each) => each[change] ?? [])
          .flatMap((text) => (text ? { change, text } : [])),
      );
      const reasons = shown.map(({ text }) => text);
      if (shown[0]) found.push({ name, site, change: shown[0].change, reasons });
    }
    earlier.set(name, [...unmatched]);
  }
  for (const { item, site } of [...earlier.values()].flat()) {
    const reasons = hiddenNow ? ["may have been removed"] : [];
    found.push({ name: item.name, site, change: hiddenNow ? "unknown" : "removed", reasons });
  }
  return found;
}

/** Names are a location's own, so among several each has its location beside it. */
function named(found: Found[], sides: readonly Side[]): Touched[] {
  const hasSeveral = sides.some(({ sites }) => sites.length > 1);
  return found
    .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name))
    .map(({ site, ...touched }) => ({ ...touched, ...(hasSeveral && { location: site.label }) }));
}
