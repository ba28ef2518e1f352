/** What the stand-in host says of a made-up project. */
import type { CodeLocation } from "../../../common/model/code-location.ts";
import type { Graph } from "../../../common/model/graph.ts";
import type { StepKey, StoredEvent } from "../../../common/model/run-event.ts";
import type { RunId } from "../../../common/model/run.ts";
import type { Answers } from "./stand-in-host.ts";

export const location: CodeLocation = {
  name: "warehouse",
  root: "/warehouse",
  workingDirectory: "/warehouse",
  target: { kind: "module", name: "warehouse" },
};

export function graphAnswers(graph: Graph): Answers {
  return {
    page: { kind: "graph" },
    workspace: {
      canRun: true,
      locations: [{ location, graph, brokenFiles: [], brokenAssets: [] }],
    },
    assetStatuses: graph.assets.map(({ key }) => ({
      key,
      checks: [],
      latest: { at: 0, metadata: {} },
    })),
  };
}

export function runAnswers(logLines: number): Answers {
  const [id, step] = ["run" as RunId, "load" as StepKey];
  const events = Array.from({ length: logLines }, (_, index): StoredEvent => {
    const text = `Loaded batch ${index} from /warehouse/batches/${index}.csv, with ${index % 977} rows`;
    return { id: index + 1, at: index, type: "printed", step, text };
  });
  return {
    page: { kind: "run", root: location.root, run: id },
    workspace: { canRun: true },
    events,
    run: {
      summary: {
        id,
        title: "load",
        state: "succeeded",
        startedAt: 0,
        endedAt: logLines,
        steps: { succeeded: 1 },
        failedChecks: 0,
      },
      spec: { location, selection: { kind: "job" } },
      steps: [{ key: step, state: "succeeded", assets: [], checks: [], needs: [], retries: 0 }],
      config: {},
      tags: {},
      fork: { point: "code", reason: "" },
      resumable: true,
      notices: [],
    },
  };
}
