/** Answers the calls that load code, launch runs and read history. */
import { isOver } from "../../common/model/run.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import type { RunCalls } from "../../common/protocol/runner.ts";
import { outcomeOf, refusal } from "../problem-error.ts";
import { preview } from "../project/preview.ts";
import type { Runner } from "../runner.ts";
import { assetStatuses } from "../status/assets.ts";

export function runHandlers({ project, launcher }: Runner): Handlers<RunCalls> {
  const { histories } = project;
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

    launch: (launch) => outcomeOf(async () => (await launcher.launch(launch)).journal.summary.id),

    reexecute: ({ runtime, run, from, debug }) =>
      outcomeOf(async () => {
        const parent = launcher.details(run);
        if (!parent) throw refusal(`There is no run ${run}.`);
        if (!isOver(parent.summary.state)) throw refusal("That run has not ended yet.");
        const launch = { runtime, spec: parent.spec, debug, parent: { run, from } };
        return (await launcher.launch(launch)).journal.summary.id;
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
