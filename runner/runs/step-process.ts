/** One process's life in a run, from getting a worker to the end of all that it started. */
import { addAbortListener } from "node:events";
import { crash, type PythonError } from "../../common/model/python-error.ts";
import type { RunEvent, StepKey, WorkerEvent } from "../../common/model/run-event.ts";
import { errorOf } from "../outcomes.ts";
import type { Params } from "../python/contract/calls.ts";
import type { Reaper } from "../python/reaper.ts";
import { describeEnding, type WorkerListener } from "../python/worker.ts";
import { StallWatch } from "./stall-watch.ts";
import { StepOutput } from "./step-output.ts";
import type { StepWorker } from "./step-workers.ts";

export interface StepProcess {
  reaper: Reaper;
  take(): Promise<StepWorker>;
  request: Params<"execute">;
  canceled: AbortSignal;
  record(event: RunEvent): void;
  /** Settles a conditional step that the process has come to. */
  isWanted(step: StepKey): boolean;
  /** Whether all that is left for the process is to end. */
  hasResult(): boolean;
  /** The step has waited for a remote task, and stands still until `granted` is called. */
  reclaimSlot(granted: () => void): void;
}

/** Returns what went wrong outside the step's body, if anything did. */
export async function runStepProcess(process: StepProcess): Promise<PythonError | undefined> {
  const { reaper, request, canceled } = process;
  let taken: StepWorker;
  try {
    const taking = process.take();
    // A worker may have a whole import ahead of it.
    if (await isAbortedFirst(canceled, taking)) {
      taking
        .then(
          ({ worker }) => reaper.end(worker),
          () => undefined,
        )
        .catch(console.error);
      return undefined;
    }
    taken = await taking;
  } catch (error) {
    return errorOf(error);
  }

  const { worker, ready } = taken;
  const output = new StepOutput(request.step, (event) => process.record(event));
  const stalls = new StallWatch(worker, (event) => process.record(event));
  const awaitSlot = (event: WorkerEvent): void => {
    const slot = { granted: false };
    process.reclaimSlot(() => {
      slot.granted = true;
      worker.resume();
    });
    if (!slot.granted) process.record(event);
  };
  const listener: WorkerListener = {
    output: (chunk) => output.print(chunk),
    event: (event) => {
      if (event.type === "started") output.step = event.step;
      if (event.type === "logged") output.log(event);
      else if (event.type === "waiting" && event.wait?.on === "slot") awaitSlot(event);
      else if (event.type === "stalled") stalls.found(event);
      else if (event.type === "reached") worker.giveVerdict(process.isWanted(event.step));
      else process.record(event);
      if (!request.debug && process.hasResult()) stalls.begin(output.step);
    },
  };

  let executing = false;
  let stopped: Promise<void> | undefined;
  const stop = (): void => {
    stopped = executing ? reaper.stop(worker, () => worker.interrupt()) : reaper.end(worker);
  };
  if (canceled.aborted) stop();
  canceled.addEventListener("abort", stop);

  let error: PythonError | undefined;
  try {
    await ready.finally(() => {
      output.print(Buffer.from(taken.importOutput() + worker.takeOutput()));
      worker.listen(listener);
    });
    canceled.throwIfAborted();
    executing = true;
    ({ error } = await worker.call("execute", request));
  } catch (thrown) {
    error = canceled.aborted ? undefined : errorOf(thrown);
    if (!executing) worker.close();
  }

  const ending = await worker.ended;
  stalls.end();
  canceled.removeEventListener("abort", stop);
  const clean = ending.code === 0 && error?.type !== "Crash";
  await (stopped ?? (clean ? reaper.forget(worker) : reaper.end(worker)));
  output.end();
  return error ?? (clean ? undefined : crash(`The Python process ${describeEnding(ending)}.`));
}

async function isAbortedFirst(signal: AbortSignal, work: Promise<unknown>): Promise<boolean> {
  const aborted = Promise.withResolvers<boolean>();
  const listener = addAbortListener(signal, () => aborted.resolve(true));
  return Promise.race([aborted.promise, work.then(() => false)]).finally(() =>
    listener[Symbol.dispose](),
  );
}
