/** Asks the runner to take runs from a queue for as long as there is room for one. */
import type { Session } from "../../app/connection/session.ts";
import { separateHome } from "../../app/locations/history.ts";
import { shortId } from "../../app/runs/find.ts";
import { followRun } from "../../app/runs/follow.ts";
import type { RunId } from "../../common/model/run.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { RemoteCalls } from "../../common/protocol/remote.ts";
import { Refusal } from "../exit.ts";
import type { ProjectFlags } from "../flags/project.ts";
import { resolveLocations } from "../locations.ts";
import { runtimeFor, withRunner } from "../runner.ts";
import { closingLines } from "../runs/lines.ts";

interface WorkerFlags extends ProjectFlags {
  queue: string;
  concurrency: number;
}

export async function workOnQueue(flags: WorkerFlags): Promise<void> {
  const locations = await resolveLocations(flags);
  const [first] = locations;
  if (!first || locations.some(({ root }) => root !== first.root)) {
    throw new Refusal("A worker serves one project. Start it in that project's folder.");
  }
  const runtime = await runtimeFor(first, flags);
  process.env.DAGLENS_HOME = separateHome(first.root);
  await withRunner(first.root, async (runner) => {
    valueOf(await runner.calls.warm({ runtime }));
    await takeRuns(runner, { runtime, locations, queue: flags.queue }, flags.concurrency);
  });
}

async function takeRuns(
  runner: Session,
  request: Parameters<RemoteCalls["takeRun"]>[0],
  concurrency: number,
): Promise<void> {
  const running = new Set<Promise<unknown>>();
  const stop = new AbortController();
  // A second signal finds no listener, and ends this command. The runner still finishes its runs.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());

  for (let said = ""; !stop.signal.aborted;) {
    const taking = valueOf(await runner.calls.takeRun(request));
    const status =
      taking.kind === "offline"
        ? `Waiting for the broker at ${taking.address}`
        : `Taking runs from ${request.queue}`;
    if (status !== said) console.log((said = status));
    if (taking.kind === "refused") console.error(`A run was refused: ${taking.message}`);
    if (taking.kind !== "started") continue;

    const ending = reportEnd(runner, taking.run).finally(() => running.delete(ending));
    running.add(ending);
    if (running.size >= concurrency) await Promise.race(running);
  }
  await Promise.all(running);
}

async function reportEnd(runner: Session, id: RunId): Promise<void> {
  console.log(`Run ${shortId({ id })} started`);
  const ended = await followRun(runner, id).catch(() => undefined);
  if (ended) console.log(closingLines(ended).join("\n"));
}
