/** The jobs that a branch touches, and the schedules and sensors that start those. */
import { groupBy } from "../../common/collections.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Graph, Job } from "../../common/model/graph.ts";
import { fewOf, type Impact, type Touched } from "../../common/model/impact.ts";
import { stirredSites, type Marks } from "./assets.ts";
import { without } from "./reasons.ts";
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
): Pick<Impact, "jobs" | "schedules" | "sensors"> {
  const sides = [base, head] as const;
  const throughAssets = (keys: AssetKey[], verb: string): Findings => {
    const among = (...changes: string[]): string[] =>
      keys.filter((key) => changes.includes(marks.get(key)?.change ?? "")).sort();
    const [sure, unsure] = [among("added", "changed", "downstream"), among("unknown")];
    return {
      affected: [sure.length > 0 && `${verb} ${fewOf(sure)}`],
      unknown: [unsure.length > 0 && `${verb} ${fewOf(unsure)}`],
    };
  };

  const stirred = stirredSites(base, head, marks);
  const jobs = compared(sides, "jobs", (before, now) => {
    const changed = inJob(before.item, now.item, marks);
    const isEdited = before.site.keys.unread.hash !== now.site.keys.unread.hash;
    if (now.item.kind === "ops")
      return { changed, unknown: [isEdited && "the code of its location has changed"] };
    const { affected, unknown = [] } = throughAssets(now.item.assets, "runs");
    const isUnsure = !!now.item.unsure && stirred.has(now.site);
    return {
      changed,
      affected,
      unknown: [...unknown, isUnsure && "not all of its assets are read"],
    };
  });

  const jobChanges = new Map(
    jobs.map((job) => [JSON.stringify([job.site.id, job.name]), job.change]),
  );
  const throughJobs = ({ id }: Site, names: string[]): Findings => {
    const changeOf = (name: string): string | undefined =>
      jobChanges.get(JSON.stringify([id, name]));
    const starts = (isSure: boolean): string[] =>
      names
        .filter((name) => changeOf(name) && (changeOf(name) !== "unknown") === isSure)
        .map((name) => `starts ${name}`);
    return { affected: starts(true), unknown: starts(false) };
  };
  const schedules = compared(sides, "schedules", ({ item: old }, { item, site }) => ({
    changed: [
      moved("cron", old.cron.join(", "), item.cron.join(", ")),
      moved("time zone", old.timezone, item.timezone),
      moved("job", old.job, item.job),
    ],
    ...throughJobs(site, item.job === undefined ? [] : [item.job]),
  }));
  const sensors = compared(sides, "sensors", ({ item: old }, { item, site }) => ({
    changed: [moved("jobs", old.jobs.join(", "), item.jobs.join(", "))],
    ...(item.covers
      ? throughAssets([...new Set(item.covers.map(({ asset }) => asset))], "automates")
      : throughJobs(site, item.jobs)),
  }));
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

function compared<Kind extends "jobs" | "schedules" | "sensors">(
  [base, head]: readonly [Side, Side],
  kind: Kind,
  examine: (before: Placed<Graph[Kind][number]>, now: Placed<Graph[Kind][number]>) => Findings,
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
        (findings[change] ?? []).flatMap((text) => (text ? { change, text } : [])),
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
