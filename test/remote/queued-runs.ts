import { expect, onTestFinished } from "vitest";
import type { RunId } from "../../common/model/run.ts";
import { generously, type Cluster } from "./cluster.ts";

/** The steps of a story about a whole run on a queue. */
export function queuedRuns(cluster: Cluster) {
  function startWorker() {
    const flags = ["--queue", "runs", "-f", "definitions.py"];
    const worker = cluster.project.start(["worker", ...flags], { MACHINE: "far" });
    onTestFinished(async () => {
      worker.child.kill();
      await worker.exit;
    });
    return worker;
  }
  const launch = (gate: string) =>
    cluster.launchJob("gated", { tags: { "daglens/queue": "runs", gate } });
  const reachesSecond = (run: RunId) =>
    expect
      .poll(() => cluster.project.events(run), generously)
      .toContainEqual(expect.objectContaining({ type: "printed", text: "second is waiting" }));
  return { startWorker, launch, reachesSecond };
}
