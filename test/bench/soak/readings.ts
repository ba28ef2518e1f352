/** What a window and its processes hold, once they are at rest and have collected their garbage. */
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Editor } from "../../editor/harness/editor.ts";
import { processesOf } from "../../editor/harness/processes.ts";
import { liveBytesOf } from "./node-heap.ts";

export interface Reading {
  name: string;
  kind: "live bytes" | "resident bytes" | "count";
  value: number;
}

// Longer than the clerk and the reaper stay after a run, so that no reading counts them by chance.
const restMs = 8_000;

export async function takeReadings(editor: Editor): Promise<Reading[]> {
  const readings = await atRest(editor.folder);
  for (const [program, [first]] of Object.entries(processesOf(editor.folder))) {
    if (program === "Python") continue;
    readings.push({
      name: `${program}, heap`,
      kind: "live bytes",
      value: await liveBytesOf(first!.pid),
    });
  }
  readings.push({
    name: "window and webviews, heap",
    kind: "live bytes",
    value: await windowHeap(editor),
  });
  return readings.sort((a, b) => a.name.localeCompare(b.name));
}

/** The last run's workers have ended once two looks in a row find the same counts. */
async function atRest(folder: string) {
  const counts = (readings: Reading[]) => readings.filter(({ kind }) => kind === "count");
  for (let earlier: Reading[] = []; ; await sleep(restMs)) {
    const readings = kernelReadings(folder);
    if (isDeepStrictEqual(counts(readings), counts(earlier))) return readings;
    earlier = readings;
  }
}

function kernelReadings(folder: string): Reading[] {
  return Object.entries(processesOf(folder)).flatMap(([program, processes]): Reading[] => {
    const total = (of: (pid: number) => number) =>
      processes.reduce((sum, { pid }) => sum + unlessEnded(() => of(pid)), 0);
    const descriptors = total((pid) => readdirSync(`/proc/${pid}/fd`).length);
    // A Python has no inspector to ask, and holds little garbage.
    const kind = program === "Python" ? "live bytes" : "resident bytes";
    return [
      { name: `${program}, processes`, kind: "count", value: processes.length },
      { name: `${program}, descriptors`, kind: "count", value: descriptors },
      { name: `${program}, resident`, kind, value: total(residentBytes) },
    ];
  });
}

function unlessEnded(read: () => number) {
  try {
    return read();
  } catch {
    return 0;
  }
}

/** Leaves out mapped files, which other programs share, and counts once what forks share. */
function residentBytes(pid: number) {
  const summary = readFileSync(`/proc/${pid}/smaps_rollup`, "utf8");
  return 1024 * Number(/^Pss_Anon:\s*(\d+)/m.exec(summary)![1]);
}

/** In a browser, the webviews share their heap with VS Code's own window. */
async function windowHeap({ page }: Editor) {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  await session.detach();
  return usedSize;
}
