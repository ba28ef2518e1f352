/** Launches a failed run again when the instance's `run_retries` asks for that, as its daemon would. */
import type { RunId } from "../../common/model/run.ts";
import { errorOf } from "../outcomes.ts";
import type { Context } from "../project/project.ts";
import type { RunRecord } from "../store/run-table.ts";
import type { Launch } from "./launch.ts";
import type { Run } from "./run.ts";

export const retryNumberTag = "dagster/retry_number";

export class Retries {
  private readonly pending = new Map<RunId, Promise<unknown>>();
  private readonly launch: (launch: Launch) => Promise<Run>;

  constructor(launch: (launch: Launch) => Promise<Run>) {
    this.launch = launch;
  }

  /** Settles once the run is over, and its retry has been launched if it has one. */
  follow(run: Run, { runtime, taken }: Launch, context: Context): Promise<unknown> {
    const record = run.journal.run;
    const { id } = record.summary;
    // For a run on a queue, this is its launcher's business.
    const followed = run.over
      .then(() => (record.willRetry && !taken ? this.retry(record, runtime, context) : undefined))
      .finally(() => this.pending.delete(id));
    this.pending.set(id, followed);
    return followed;
  }

  async settled(run: RunId): Promise<void> {
    await this.pending.get(run);
  }

  private async retry(
    record: RunRecord,
    runtime: Launch["runtime"],
    { python, history }: Context,
  ): Promise<void> {
    const { summary, spec, config, tags, resumable } = record;
    const isWhole = !resumable || tags["dagster/retry_strategy"] === "ALL_STEPS";
    try {
      const retry = await this.launch({
        runtime,
        spec,
        pinnedConfig: config,
        parent: { run: summary.id, from: { kind: isWhole ? "start" : "failure" } },
        tags: { [retryNumberTag]: String(Number(tags[retryNumberTag] ?? 0) + 1) },
      });
      record.retriedAs = retry.journal.summary.id;
    } catch (error) {
      record.notices.push(`The run could not be retried. ${errorOf(error).message}`);
      await (await python.clerk.get()).call("endRun", { run: summary.id, state: "failed" });
    }
    history.runs.update(record);
  }
}
