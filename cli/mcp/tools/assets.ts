/** The tools that say what history knows of assets. */
import * as z from "zod";
import { assetNamed, narrowGraph } from "../../../app/graph/select.ts";
import { causeOf } from "../../../app/runs/causes.ts";
import { storedStatus } from "../../../app/status/rows.ts";
import { groupBy } from "../../../common/collections.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { assetState, type AssetState } from "../../../common/model/asset-state.ts";
import { latestBuild, type AssetStatus } from "../../../common/model/asset-status.ts";
import type { Asset, Graph } from "../../../common/model/graph.ts";
import { editedPlace, explainOutdated, type Outdated } from "../../../common/model/outdated.ts";
import type { Span } from "../../../common/model/span.ts";
import { Refusal } from "../../exit.ts";
import { rowAsJson } from "../../partitions/status.ts";
import type { Served } from "../served.ts";
import { assetArgument, partitionArgument, selectionSyntax, text, tool } from "../tool.ts";

/** A long list is cut at its end, so what needs attention comes first. */
const states = [
  "failed",
  "blocked",
  "partition-failed",
  "check-failed",
  "running",
  "queued",
  "outdated",
  "overdue",
  "due-soon",
  "missing",
  "materialized",
] as const satisfies AssetState["state"][];

const buildsShown = 5;

export const status = tool({
  name: "status",
  title: "List the state of assets",
  description:
    "Says which assets are failed, outdated (and why), missing or materialized, with counts, and the worst first. `missing` means never built.",
  effect: "reads",
  input: {
    selection: text(`${selectionSyntax}, which is the default`).optional(),
    state: z.enum(states).describe("List only the assets in this state").optional(),
  },
  async answer({ selection, state }, { served }) {
    const { assets } = narrowGraph(await served.graph(), selection);
    const statuses = await statusesOf(served);
    const byState = groupBy(
      assets.map((each) => rowOf(each, statuses.get(each.key))),
      (row) => row.state,
    );
    return {
      counts: Object.fromEntries([...byState].map(([name, rows]) => [name, rows.length])),
      assets: (state ? [state] : states).flatMap((name) => byState.get(name) ?? []),
    };
  },
});

export const asset = tool({
  name: "asset",
  title: "Describe an asset",
  description:
    "All about one asset: where it is defined, its description, neighbours, checks and jobs, its state and why, the states of its partitions, and its latest materializations with their metadata.",
  effect: "reads",
  input: { asset: assetArgument, partition: partitionArgument },
  async answer({ asset: name, partition }, { served }) {
    const graph = await served.graph();
    const found = assetNamed(graph, name);
    const { key } = found;
    if (partition !== undefined && !found.partitions && found.span)
      throw new Refusal(`${key} is not partitioned. Leave \`partition\` out.`);
    const now = (await statusesOf(served)).get(key);
    const histories = await served.fromHistories(async ({ calls }) => [
      await calls.assetHistory({ asset: key, partition }),
    ]);
    const { attempt, outdated, freshness, checks } = now ?? {};
    return {
      ...assetState(found, now),
      definition: definitionOf(graph, found),
      outdated: outdated && whyOutdated(outdated),
      freshness,
      attempt:
        attempt?.state === "failed" ? { ...attempt, error: causeOf(attempt.error) } : attempt,
      checkResults: checks,
      partitions: found.partitions && (await partitionsOf(served, key)),
      materializations: histories
        .flatMap(({ materializations }) => materializations)
        .slice(0, buildsShown),
    };
  },
});

/** An asset may be external in one project, and have its history in another. */
async function statusesOf(served: Served): Promise<Map<AssetKey, AssetStatus>> {
  const all = await served.fromHistories(({ calls }) => calls.assetStatuses());
  const lastNews = ({ attempt, latest }: AssetStatus): number => attempt?.at ?? latest?.at ?? 0;
  return new Map(all.sort((a, b) => lastNews(a) - lastNews(b)).map((each) => [each.key, each]));
}

function rowOf(of: Asset, now: AssetStatus | undefined): Pick<AssetState, "state"> {
  const { state, words } = assetState(of, now);
  const { total, materialized } = now?.partitions ?? {};
  const row = {
    asset: of.key,
    state,
    words: words === state || words === "never run" ? undefined : words,
    builtAt: latestBuild(now)?.at,
    run: state === "failed" || state === "blocked" ? now?.attempt?.run : undefined,
    partitions: total === undefined ? undefined : { total, materialized },
  };
  return row;
}

function definitionOf(graph: Graph, { span, origin, component, ...definition }: Asset): object {
  const { key } = definition;
  return {
    ...placeOf(span ?? component),
    ...definition,
    children: graph.assets.filter(({ deps }) => deps.includes(key)).map((each) => each.key),
    checks: graph.checks
      .filter((each) => each.asset === key)
      .map((each) => ({ name: each.name, blocking: each.blocking, ...placeOf(each.span) })),
    jobs: graph.jobs
      .filter((job) => job.kind === "assets" && job.assets.includes(key))
      .map((job) => job.name),
  };
}

function whyOutdated(outdated: Outdated): object {
  const place = editedPlace(outdated);
  return { message: explainOutdated(outdated), file: place?.file, line: place && place.line + 1 };
}

function placeOf(span: Span | undefined): { file: string; line: number } | undefined {
  return span && { file: span.file, line: span.start.line + 1 };
}

/** Partition keys come from Dagster, so they are known only after a load. */
async function partitionsOf(served: Served, key: AssetKey): Promise<unknown> {
  const locations = await served.locations();
  const sections = await served.fromHistories(async ({ calls }, root) => {
    const own = locations.filter((location) => location.root === root);
    const selection = { kind: "assets" as const, keys: [key] };
    const found = await Promise.all(
      own.map((location) => storedStatus(calls, location, selection)),
    );
    return found.flat();
  });
  const section = sections.find(({ title }) => title !== undefined);
  return section?.rows[0] && rowAsJson(section, section.rows[0]).partitions;
}
