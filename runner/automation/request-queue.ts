/** Launches stored run requests in order, a few at a time, and none that Dagster has a run for. */
import { hash } from "node:crypto";
import pLimit from "p-limit";
import type { BackfillId } from "../../common/model/backfill.ts";
import type { RunId, RunSpec } from "../../common/model/run.ts";
import type { RunRequest } from "../../common/model/trigger.ts";
import { describeProblem, type Outcome } from "../../common/protocol/problem.ts";
import type { Site } from "../../common/protocol/runtime.ts";
import type { Backfills } from "../backfills/backfills.ts";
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
export const maxLiveRuns = 4;

export class RequestQueue {
  private readonly runner: Runner;
  private readonly backfills: Backfills;
  private readonly liveRuns = new Map<RunSource, number>();
  /** Launches take turns, so that nothing comes between looking for a run and creating it. */
  private readonly oneAtATime = pLimit(1);

  constructor(runner: Runner, backfills: Backfills) {
    this.runner = runner;
    this.backfills = backfills;
  }

  drain(source: RunSource): void {
    this.oneAtATime(() => this.launchNext(source)).catch((error: unknown) =>
      console.error(problemOf(error)),
    );
  }

  /** Its cursor has moved on, so nothing else would ask for what a crash left undone. */
  async resumeBackfills({ instance, store: { trigger }, site }: RunSource): Promise<void> {
    if (!site) return;
    for (const { id } of instance.history.backfills.interruptedOf(trigger))
      await outcomeOf(() => this.backfills.resume(site.runtime, id));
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
    const { project } = this.runner;
    if ((await project.openInstance(site.runtime)).id !== source.instance.id) return undefined;
    const backfill = hash("sha256", JSON.stringify(identity)).slice(0, 12) as BackfillId;
    if (source.instance.history.backfills.find(backfill)) return { state: "launched", backfill };
    const [existing] = await project.withPython(site.runtime, async ({ python }) =>
      (await python.clerk.get()).call("findRuns", { tags: [identity] }),
    );
    if (existing) return { state: "launched", run: existing };

    const { cells } = request;
    const attempt = (): Promise<Outcome<Partial<RunRequest>>> =>
      outcomeOf(async () => {
        if (!cells) return { run: await this.startRun(source, site, request) };
        await this.backfills.startExactly(site, backfill, { ...request, cells });
        return { backfill };
      });
    let launched = await attempt();
    if (!launched.ok) {
      // The request is not to blame for code that is half edited, or that was a moment ago.
      const loaded = await outcomeOf(() =>
        project.withDefinitions(site, () => Promise.resolve(), "exact"),
      );
      if (!loaded.ok) return undefined;
      launched = await attempt();
    }
    if (!launched.ok) return { state: "refused", cause: describeProblem(launched.problem) };
    return { state: "launched", ...launched.value };
  }

  private async startRun(source: RunSource, site: Site, request: RunRequest): Promise<RunId> {
    const run = await this.runner.launcher.launch({
      runtime: site.runtime,
      spec: specOf(site, request),
    });
    const count = (change: number): unknown =>
      this.liveRuns.set(source, (this.liveRuns.get(source) ?? 0) + change);
    count(1);
    void run.over.then(() => {
      count(-1);
      this.drain(source);
    });
    return run.journal.summary.id;
  }
}

function specOf({ location }: Site, { selection, partition, config, tags }: RunRequest): RunSpec {
  const chosen = partition === undefined ? undefined : ({ kind: "key", key: partition } as const);
  return { location, selection, partition: chosen, config, tags };
}
