/** Asks the runner to take runs from a queue for as long as there is room for one. */
import { join } from "node:path";
import { isOver, type RunDetails, type RunId } from "../../common/model/run.ts";
import type { RemoteCalls } from "../../common/protocol/remote.ts";
import type { RunnerClient } from "../../runner/client/connect.ts";
import { projectFolder } from "../../runner/client/project-folder.ts";
import { Refusal } from "../exit.ts";
import type { ProjectFlags } from "../flags/project.ts";
import { resolveLocations } from "../locations.ts";
import { runtimeFor, valueOf, withRunner } from "../runner.ts";
import { closingLines, shortId } from "../runs/lines.ts";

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
  const runtime = runtimeFor(first, flags);
  // A runner and history of its own, since the launcher may be on this machine, with the same run.
  process.env.DAGLENS_HOME = join(projectFolder(first.root), "worker");
  await withRunner(first.root, async (runner) => {
    valueOf(await runner.calls.warm(runtime));
    await takeRuns(runner, { runtime, locations, queue: flags.queue }, flags.concurrency);
  });
}

async function takeRuns(
  runner: RunnerClient,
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

async function reportEnd(runner: RunnerClient, id: RunId): Promise<void> {
  console.log(`Run ${shortId({ id })} started`);
  // Not Promise.withResolvers: the command line also runs on Node 20.
  let announce = (): void => undefined;
  const changed = new Promise<void>((resolve) => (announce = resolve));
  const subscription = runner.on("onRunChanged", ({ summary }) => {
    if (summary.id === id && isOver(summary.state)) announce();
  });
  const details = (): Promise<RunDetails | undefined> =>
    runner.calls.run(id).catch(() => undefined);
  const now = await details();
  if (now && !isOver(now.summary.state)) await Promise.race([changed, runner.closed]);
  subscription.dispose();
  const ended = await details();
  if (ended) console.log(closingLines(ended).join("\n"));
}
