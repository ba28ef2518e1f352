/** Answers the calls that load code, launch runs and read history. */
import { unpackCodeKeys } from "../../common/model/code-key.ts";
import type { InstanceId } from "../../common/model/instance.ts";
import { isOver, type RunId } from "../../common/model/run.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { RunCalls } from "../../common/protocol/runner.ts";
import type { Backfills } from "../backfills/backfills.ts";
import { findUpstream } from "../backfills/missing-upstream.ts";
import { launchOutdated } from "../outdated/launch.ts";
import { outcomeOf } from "../outcomes.ts";
import type { Runner } from "../runner.ts";
import type { Launch } from "../runs/launch.ts";
import { assetStatuses } from "../status/assets.ts";
import { blindJudge } from "../status/judge.ts";
import type { History } from "../store/history.ts";

export function runHandlers(
  { project, launcher }: Runner,
  backfills: Backfills,
): Handlers<RunCalls, InstanceId> {
  const historyOf = (id: InstanceId): History => project.instances.historyOf(id);

  async function launch(request: Launch): Promise<RunId> {
    const { runtime, spec, requestedAt = Date.now() } = request;
    const wantsUpstream = "missingUpstream" in spec.selection && spec.selection.missingUpstream;
    const { first, ...found } = wantsUpstream
      ? await findUpstream(project, request)
      : { first: undefined };
    const buildInputs = first && backfills.ahead(runtime, first);
    return (await launcher.launch({ ...request, ...found, requestedAt, buildInputs })).journal
      .summary.id;
  }

  return {
    warm: ({ runtime }) =>
      outcomeOf(() =>
        project.withPython(runtime, async ({ python, history }) => {
          await python.clerk.get();
          await python.prepare(history.snapshots.libraries());
          return { dagster: python.dagsterVersion };
        }),
      ),

    load: (site) =>
      outcomeOf(() => project.withDefinitions(site, (_, graph) => Promise.resolve(graph), "exact")),

    componentStates: ({ refresh, ...site }) =>
      outcomeOf(() => project.componentStates(site, refresh)),

    launch: (request) => outcomeOf(() => launch(request)),

    launchOutdated: ({ dryRun, ...request }) =>
      outcomeOf(() => launchOutdated({ project, launcher }, request, dryRun)),

    reexecute: ({ runtime, run, from, debug, requestedAt }) =>
      outcomeOf(async () => {
        const parent = launcher.details((await project.openInstance(runtime)).history, run);
        if (!parent) throw refusal("unknown-run", { id: run });
        if (!isOver(parent.summary.state)) throw refusal("run-not-over");
        const { spec, config } = parent;
        return launch({
          runtime,
          spec,
          pinnedConfig: config,
          debug,
          requestedAt,
          parent: { run, from },
        });
      }),

    partitionKeys: ({ selection, ...site }) =>
      outcomeOf(() =>
        project.withDefinitions(site, (definitions) =>
          definitions.call("partitionKeys", { selection }),
        ),
      ),

    launchForm: ({ selection, partition = { kind: "latest" }, ...site }) =>
      outcomeOf(() =>
        project.withDefinitions(site, async (definitions) => {
          const target = await definitions.call("select", { selection, partition });
          return definitions.call("configSchema", { target });
        }),
      ),

    retryOf: (run, instance) => launcher.retryOf(historyOf(instance), run),
    cancel: async (id, instance) => {
      const run = launcher.live(historyOf(instance), id);
      run?.cancel();
      await run?.over;
    },

    snapshot: async (location, instance) =>
      (await project.instances.describedHistoryOf(instance)).snapshots.find(location),
    runs: ({ limit, before }, instance) => launcher.summaries(historyOf(instance), limit, before),
    activeRuns: (_, instance) => launcher.active(historyOf(instance)),
    run: (id, instance) => launcher.details(historyOf(instance), id),
    events: ({ run, after }, instance) => historyOf(instance).runs.events(run, after),
    assetStatuses: async (request, instance) => {
      const history = historyOf(instance);
      if (request?.dataOnly) return assetStatuses(history, blindJudge(history));
      return assetStatuses(history, await project.provenance.judge(history, request?.editor));
    },
    draftKeys: ({ editor, location, keys }, instance) => {
      historyOf(instance).snapshots.recognize(location);
      project.provenance.setDraft(editor, location, unpackCodeKeys(keys));
    },
    assetHistory: ({ asset, partition }, instance) =>
      historyOf(instance).assets.history(asset, partition),
  };
}
