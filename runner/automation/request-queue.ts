/** Launches stored run requests in order, a few at a time, and none that Dagster has a run for. */
import pLimit from "p-limit";
import type { RunSpec } from "../../common/model/run.ts";
import type { RunRequest } from "../../common/model/trigger.ts";
import { describeProblem } from "../../common/protocol/problem.ts";
import type { Site } from "../../common/protocol/runtime.ts";
import { outcomeOf, problemOf } from "../outcomes.ts";
import type { Instance } from "../project/instance.ts";
import type { Runner } from "../runner.ts";
import type { TriggerStore, WaitingRequest } from "../store/trigger-store.ts";

export interface RunSource {
  readonly instance: Instance;
  readonly store: TriggerStore;
  /** Without one, the requests wait. */
  readonly site?: Site;
}

// For each trigger. A sensor that finds a thousand files must leave the machine usable.
const maxLiveRuns = 4;

export class RequestQueue {
  private readonly runner: Runner;
  private readonly liveRuns = new Map<RunSource, number>();
  /** Launches take turns, so that nothing comes between looking for a run and creating it. */
  private readonly oneAtATime = pLimit(1);

  constructor(runner: Runner) {
    this.runner = runner;
  }

  drain(source: RunSource): void {
    this.oneAtATime(() => this.launchNext(source)).catch((error: unknown) =>
      console.error(problemOf(error)),
    );
  }

  private async launchNext(source: RunSource): Promise<void> {
    const { store, site } = source;
    const waiting = site && store.nextWaiting();
    if (!waiting) return;
    if ((this.liveRuns.get(source) ?? 0) >= (waiting.catchUp ? 1 : maxLiveRuns)) return;

    const result = await this.launch(source, site, waiting);
    if (!result) return;
    store.settle(waiting, result);
    source.instance.emit("onTriggersChanged", undefined);
    this.drain(source);
  }

  /** Undefined if the request must wait for the trigger's next turn. */
  private async launch(
    source: RunSource,
    site: Site,
    { request, identity }: WaitingRequest,
  ): Promise<Partial<RunRequest> | undefined> {
    const { project, launcher } = this.runner;
    if ((await project.openInstance(site.runtime)).id !== source.instance.id) return undefined;
    const [existing] = await project.withPython(site.runtime, async ({ python }) =>
      (await python.clerk.get()).call("findRuns", { tags: [identity] }),
    );
    if (existing) return { state: "launched", run: existing };

    const launch = { runtime: site.runtime, spec: specOf(site, request) };
    let launched = await outcomeOf(() => launcher.launch(launch));
    if (!launched.ok) {
      // The request is not to blame for code that is half edited, or that was a moment ago.
      const loaded = await outcomeOf(() =>
        project.withDefinitions(site, () => Promise.resolve(), "exact"),
      );
      if (!loaded.ok) return undefined;
      launched = await outcomeOf(() => launcher.launch(launch));
    }
    if (!launched.ok) return { state: "refused", cause: describeProblem(launched.problem) };

    const count = (change: number): unknown =>
      this.liveRuns.set(source, (this.liveRuns.get(source) ?? 0) + change);
    count(1);
    void launched.value.over.then(() => {
      count(-1);
      this.drain(source);
    });
    return { state: "launched", run: launched.value.journal.summary.id };
  }
}

function specOf({ location }: Site, { selection, partition, config, tags }: RunRequest): RunSpec {
  const chosen = partition === undefined ? undefined : ({ kind: "key", key: partition } as const);
  return { location, selection, partition: chosen, config, tags };
}
