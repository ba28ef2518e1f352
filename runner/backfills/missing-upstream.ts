/** Finds what a launch reads that was never built: it joins the run, or is backfilled before it. */
import { isDeepStrictEqual } from "node:util";
import { latestBuild } from "../../common/model/asset-status.ts";
import { describeRanges } from "../../common/model/key-ranges.ts";
import { canShareRun, hasData, unpartitioned } from "../../common/model/partitions.ts";
import { keysOf, type RunSpec, type Selection } from "../../common/model/run.ts";
import { inFewWords } from "../few-words.ts";
import type { Project } from "../project/project.ts";
import type { Launch } from "../runs/launch.ts";
import { settledPartition } from "../runs/prepare.ts";
import type { History } from "../store/history.ts";
import { blindJudge } from "../status/judge.ts";
import { arrange } from "./arrange.ts";
import type { Past } from "./choose.ts";
import { configInFiles, defaultParallel, pastOf, type Draft } from "./draft.ts";
import { partsOf, rangesIn, readsOf, type Loaded, type Part } from "./parts.ts";

export interface Upstream {
  spec: RunSpec;
  notices: string[];
  /** For what cannot share the run. */
  first?: Omit<Draft, "preview">;
}

type Keys = Map<Part, Set<string>>;

export function findUpstream(
  project: Project,
  { runtime, spec, pinnedConfig: pinned }: Launch,
): Promise<Upstream> {
  const { location: site, config, configFiles, tags } = spec;
  return project.withDefinitions(
    { runtime, location: site },
    async (definitions, graph, context) => {
      const { history } = context;
      const target = await definitions.call("select", {
        selection: spec.selection,
        partition: spec.partition,
      });
      const partition = await settledPartition(definitions, target, spec);
      await context.catchUp.now(context.python);
      const location = history.catalogue.location(site);
      if (!location) return { spec, notices: [] };

      const given = target.assets ?? [];
      const parts = partsAbove({ definitions, graph, location }, given);
      const keys = keysOf(partition);
      const inRun: Keys = new Map(
        parts
          .filter(({ assets }) => assets.some((asset) => given.includes(asset)))
          .map((part) => [part, new Set(part.set === undefined ? [unpartitioned] : keys)]),
      );
      const { missing, notices } = await missingKeys(parts, inRun, history);
      const assets = [...missing.keys()].flatMap((part) => part.assets);
      if ([...missing].every(([part, lacking]) => canJoin(part, lacking, inRun))) {
        const selection = {
          kind: "assets",
          keys: [...new Set([...assets, ...given])],
        } satisfies Selection;
        return { spec: { ...spec, selection, partition }, notices };
      }

      const chosen = new Map([...missing].map(([part, lacking]) => [part, [...lacking]]));
      const selection = { kind: "assets", keys: assets } satisfies Selection;
      const parallel = await defaultParallel(context);
      const pinnedConfig = pinned ?? (await configInFiles(definitions, spec));
      const first = {
        instance: context,
        pinnedConfig,
        title: inFewWords(assets),
        spec: { location: site, selection, config, configFiles, tags, parallel },
        plan: await arrange(parts, chosen),
      };
      return { spec: { ...spec, partition }, notices, first };
    },
    "exact",
  );
}

function partsAbove(loaded: Loaded, given: Part["assets"]): Part[] {
  const built = loaded.graph.assets.filter(({ execution }) => execution === "materializable");
  const deps = new Map(built.map(({ key, deps }) => [key, deps]));
  const keys = new Set(given);
  for (const key of keys) deps.get(key)?.forEach((parent) => keys.add(parent));
  return partsOf(loaded, { kind: "assets", keys: [...keys] });
}

/** Walks upstream until it meets data. */
async function missingKeys(
  parts: Part[],
  inRun: Keys,
  history: History,
): Promise<{ missing: Keys; notices: string[] }> {
  const past = pastOf(history, blindJudge(history));
  const lacking: Keys = new Map(parts.map((part) => [part, keysWithNoData(part, history, past)]));
  const missing: Keys = new Map();
  const notices = new Set<string>();
  const readers = [...inRun].map(([part, keys]) => ({ part, keys: [...keys], isInRun: true }));
  for (const { part, keys, isInRun } of readers) {
    for (const edge of part.edges) {
      const { parent } = edge;
      const isNeeded = (key: string): boolean =>
        !!lacking.get(parent)?.has(key) && !(isInRun && inRun.get(parent)?.has(key));
      if (edge.kind === "all" && parent.set !== undefined) {
        const ranges = describeRanges(rangesIn(parent, isNeeded));
        if (ranges)
          notices.add(
            `${part.name} reads all of ${parent.name}, which lacks ${ranges}. Backfill those.`,
          );
        continue;
      }
      const reads = edge.kind === "all" ? [unpartitioned] : (await readsOf(edge, keys)).flat();
      const known = missing.get(parent) ?? new Set();
      const found = [...new Set(reads)].filter((key) => isNeeded(key) && !known.has(key));
      if (found.length === 0) continue;
      missing.set(parent, known);
      for (const key of found) known.add(key);
      readers.push({ part: parent, keys: found, isInRun: false });
    }
  }
  return { missing, notices: [...notices] };
}

function keysWithNoData(part: Part, history: History, past: Past): Set<string> {
  if (part.set === undefined) {
    const isBuilt = part.assets.every((asset) => latestBuild(history.assets.status(asset)));
    return new Set(isBuilt ? [] : [unpartitioned]);
  }
  const states = past.statesOf(part);
  return new Set(
    part.keys.keys.filter((_, at) => states.some((row) => !hasData(row[at] ?? "missing"))),
  );
}

/** Joining must not build again what is there, and a range takes only assets that allow one. */
function canJoin(part: Part, lacking: Set<string>, inRun: Keys): boolean {
  const [partitioned, keys = new Set([unpartitioned])] =
    [...inRun].find(([{ set }]) => set !== undefined) ?? [];
  if (keys.size > 1 && part.batch !== Infinity) return false;
  if (part.set === undefined) return true;
  return canShareRun([part.set, partitioned?.set]) && isDeepStrictEqual(lacking, keys);
}
