/** The launching end of a run on a queue: it sends the run, and mirrors what its worker reports. */
import { crash, type PythonError } from "../../common/model/python-error.ts";
import type { RunEvent, StepKey, StoredEvent, Wait } from "../../common/model/run-event.ts";
import { applyEvent, isFinished } from "../../common/model/step.ts";
import type { Emit } from "../../common/protocol/contract.ts";
import type { RunEvents } from "../../common/protocol/runner.ts";
import { errorOf } from "../outcomes.ts";
import type { Witness } from "../provenance/witness.ts";
import type { CodeImport } from "../python/code-import.ts";
import type { RunEnding } from "../python/contract/remote.ts";
import type { RunRecord } from "../store/run-table.ts";
import { Journal, type Steps } from "./journal.ts";
import type { Run } from "./run.ts";

// A worker reports every few seconds. Only time with a working broker counts, and none asleep.
const maxSilentSeconds = 30;

interface Sending {
  codeImport: CodeImport;
  witness: Witness;
  record: RunRecord;
  firstEvents: RunEvent[];
  queue: string;
}

export async function sendToQueue(sending: Sending, emit: Emit<RunEvents>): Promise<Run> {
  const { codeImport, witness, firstEvents, queue } = sending;
  const { history } = witness;
  const record = { ...sending.record, queue };
  const { summary, reused, config } = record;
  const { location, selection, partition, tags } = record.spec;
  const spec = { selection, partition, config, tags };
  await codeImport.worker.call("sendRun", {
    queue,
    run: { id: summary.id, location: location.name, spec, parent: summary.parent, reused },
  });

  history.prune();
  history.runs.insert(record);
  const journal = new Journal(witness, record, mirror(), emit);
  journal.record(firstEvents);
  return new QueuedRun(codeImport, journal);
}

/** The worker's schedule draws the consequences, and they arrive as events like any other. */
function mirror(): Steps {
  const steps: Steps["steps"] = new Map();
  return {
    steps,
    apply(event, at) {
      const step = event.step && applyEvent(steps.get(event.step), event, at);
      if (step) steps.set(step.key, step);
      return [];
    },
  };
}

class QueuedRun implements Run {
  readonly journal: Journal<Steps>;
  readonly over: Promise<void>;
  private readonly codeImport: CodeImport;
  private lastEvent = 0;

  constructor(codeImport: CodeImport, journal: Journal<Steps>) {
    this.codeImport = codeImport;
    this.journal = journal;
    this.over = this.follow()
      .catch((thrown: unknown): RunEnding => ({ state: "failed", error: errorOf(thrown) }))
      .then((ending) => this.finish(ending));
  }

  cancel(): void {
    if (this.journal.summary.state === "running") this.journal.setState("canceling");
  }

  releaseWorkers(): Promise<void> {
    return this.codeImport.python.reaper.dismiss(this.codeImport.worker);
  }

  private async follow(): Promise<RunEnding> {
    let taken = false;
    let offline = false;
    for (let silence = 0; silence < maxSilentSeconds;) {
      const { summary, storeFailure } = this.journal;
      if (storeFailure) return { state: "failed", error: storeFailure };
      const stop = summary.state === "canceling";
      if (stop && (!taken || offline)) return { state: "canceled" };

      const { wait, report, ending } = await this.codeImport.worker.call("followRun", { stop });
      if (ending) return ending;
      if (report) this.relay(report.events);
      if (wait && !taken) this.showWait(wait);
      taken ||= wait?.on === "task";
      offline = wait?.on === "broker";
      silence = taken && !wait && !report ? silence + 1 : 0;
    }
    return { state: "failed", error: crash("The worker that took this run stopped reporting.") };
  }

  /** A report comes twice if the broker fails just as it is confirmed. */
  private relay(events: StoredEvent[]): void {
    const fresh = events.filter(({ id }) => id > this.lastEvent);
    this.lastEvent = fresh.at(-1)?.id ?? this.lastEvent;
    if (fresh.length > 0) this.journal.record(fresh.map(({ id, at, ...event }) => event));
  }

  private showWait(wait: Wait): void {
    const first = [...this.journal.scheduler.steps.values()].slice(0, 1);
    this.journal.record(first.map(({ key }) => ({ type: "waiting", step: key, wait })));
  }

  private async finish({ state, error, fork }: RunEnding): Promise<void> {
    const { journal, codeImport } = this;
    await codeImport.worker.call("leaveRun", {}).catch(() => undefined);
    journal.record(this.unfinished().map((step) => ({ type: "canceled", step })));
    if (fork) journal.run.fork = fork;
    // A worker whose machine is gone has left the run open in the instance.
    if (!fork || state === "failed") await this.endInInstance(state, error).catch(console.error);
    journal.setState(state, error);
  }

  private async endInInstance(state: string, error?: PythonError): Promise<void> {
    const { run, summary } = this.journal;
    const clerk = await this.codeImport.python.clerk.get();
    const retries = summary.state !== "canceling";
    const { willRetry } = await clerk.call("endRun", { run: summary.id, state, error, retries });
    if (willRetry) run.willRetry = true;
  }

  private unfinished(): StepKey[] {
    const steps = [...this.journal.scheduler.steps.values()];
    return steps.filter(({ state }) => !isFinished(state)).map(({ key }) => key);
  }
}
