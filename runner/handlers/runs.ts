/** Answers the calls that load code, launch runs and read history. */
import { isOver, type RunId } from "../../common/model/run.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import type { RunCalls } from "../../common/protocol/runner.ts";
import type { Backfills } from "../backfills/backfills.ts";
import { findUpstream } from "../backfills/missing-upstream.ts";
import { outcomeOf, refusal } from "../problem-error.ts";
import { preview } from "../project/preview.ts";
import type { Runner } from "../runner.ts";
import type { Launch } from "../runs/launcher.ts";
import { assetStatuses } from "../status/assets.ts";

export function runHandlers(
  { project, launcher }: Runner,
  backfills: Backfills,
): Handlers<RunCalls> {
  const { histories } = project;

  async function launch(request: Launch): Promise<RunId> {
    const { runtime, spec } = request;
    const wantsUpstream = "missingUpstream" in spec.selection && spec.selection.missingUpstream;
    const { first, ...found } = wantsUpstream
      ? await findUpstream(project, request)
      : { first: undefined };
    const buildInputs = first && backfills.ahead(runtime, first);
    return (await launcher.launch({ ...request, ...found, buildInputs })).journal.summary.id;
  }

  return {
    warm: (runtime) =>
      outcomeOf(() =>
        project.withPython(runtime, async ({ python, history }) => {
          await python.clerk.get();
          await python.prepare(history.snapshots.libraries());
          return { dagster: python.dagsterVersion };
        }),
      ),

    load: (site) => outcomeOf(() => project.ask(site, (_, graph) => Promise.resolve(graph))),

    launch: (request) => outcomeOf(() => launch(request)),

    reexecute: ({ runtime, run, from, debug }) =>
      outcomeOf(async () => {
        const parent = launcher.details(run);
        if (!parent) throw refusal(`There is no run ${run}.`);
        if (!isOver(parent.summary.state)) throw refusal("That run has not ended yet.");
        const { spec, config } = parent;
        return launch({ runtime, spec, pinnedConfig: config, debug, parent: { run, from } });
      }),

    partitionKeys: ({ selection, ...site }) =>
      outcomeOf(() => project.ask(site, (host) => host.call("partitionKeys", { selection }))),

    launchForm: ({ selection, partition = { kind: "latest" }, ...site }) =>
      outcomeOf(() =>
        project.ask(site, async (host) => {
          const target = await host.call("select", { selection, partition });
          return host.call("configSchema", { target });
        }),
      ),

    preview: (request) => outcomeOf(() => preview(project, request)),

    retryOf: (run) => launcher.retryOf(run),
    cancel: async (id) => {
      const run = launcher.live(id);
      run?.cancel();
      await run?.over;
    },

    snapshot: (location) => histories.current?.snapshots.graph(location),
    runs: ({ limit, before }) => launcher.summaries(limit, before),
    activeRuns: () => launcher.active,
    run: (id) => launcher.details(id),
    events: ({ run, after }) => histories.holding(run)?.runs.events(run, after) ?? [],
    assetStatuses: () => (histories.current ? assetStatuses(histories.current) : []),
    assetHistory: ({ asset, partition }) =>
      histories.current?.assets.history(asset, partition) ?? { materializations: [], checks: [] },
  };
}
