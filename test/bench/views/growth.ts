/** Whether a page that stays open keeps anything of the edits and runs that pass through it. */
import type { Browser } from "@playwright/test";
import type { RunId } from "../../../common/model/run.ts";
import type { Page } from "../../../common/protocol/webview.ts";
import { asset, graphOf } from "../../../webview/testing/graphs.ts";
import type { Figure } from "../report.ts";
import { graphAnswers, location, runAnswers } from "./answers.ts";
import { openStandIn, type HostEvent } from "./stand-in-host.ts";

const runs = 500;
const editsForEachRun = 4;
// Until then the heap grows by compiled code.
const warmRuns = 100;

const { root } = location;
const first = asset("orders");

export async function measureGrowth(browser: Browser): Promise<Figure> {
  const pages: Page[] = [
    { kind: "lineage" },
    { kind: "graph" },
    { kind: "asset", location, asset: first.key },
    { kind: "run", root, run: "run" as RunId },
  ];
  const growths = await Promise.all(pages.map((page) => growthOf(browser, page)));
  const each = growths.map(
    ({ megabytes, nodes }, at) =>
      `${pages[at]!.kind} ${megabytes.toFixed(1)} MB and ${nodes} nodes`,
  );
  return {
    name: "Growth of a page over 2,000 edits and 500 runs",
    value: Math.max(...growths.map(({ megabytes }) => megabytes)),
    unit: "MB",
    detail: `heap and DOM after collection, from run ${warmRuns} to the last: ${each.join(", ")}`,
    target: { atMost: 2 },
  };
}

async function growthOf(browser: Browser, shown: Page) {
  const answers = {
    ...runAnswers(20),
    ...graphAnswers(graphOf([first])),
    assetHistory: { materializations: [], checks: [] },
    page: shown,
  };
  const { page, start, emit } = await openStandIn(browser, answers, { width: 500, height: 400 });
  await start();
  await page.getByRole("main").waitFor();
  const tools = await page.context().newCDPSession(page);
  const weigh = async () => {
    await page.locator("main:not([aria-busy=true])").waitFor();
    await tools.send("HeapProfiler.collectGarbage");
    const { usedSize } = await tools.send("Runtime.getHeapUsage");
    return { bytes: usedSize, nodes: (await tools.send("Memory.getDOMCounters")).nodes };
  };

  const rounds = Array.from({ length: runs }, (_, run) => roundOf(shown, run));
  await emit(rounds.slice(0, warmRuns).flat());
  const warm = await weigh();
  await emit(rounds.slice(warmRuns).flat());
  const last = await weigh();
  await page.close();
  return { megabytes: (last.bytes - warm.bytes) / 2 ** 20, nodes: last.nodes - warm.nodes };
}

/** Each round renames an asset, so that rows and cards come and go. The run view moves on. */
function roundOf(shown: Page, run: number): HostEvent[] {
  const { workspace, assetStatuses } = graphAnswers(
    graphOf([first, asset(`totals_${run}`, [first.key])]),
  );
  const latest = { at: run, metadata: { rows: { kind: "number", value: run } } } as const;
  return [
    ...Array<HostEvent>(editsForEachRun).fill(["onWorkspace", workspace!]),
    ["onAssetStatuses", { root, assets: assetStatuses!.map((status) => ({ ...status, latest })) }],
    ["onPage", shown.kind === "run" ? { ...shown, run: `run ${run}` as RunId } : shown],
  ];
}
