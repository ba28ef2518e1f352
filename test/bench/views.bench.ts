/** How the webview draws and moves with a huge graph and a huge log, and if it grows, in headless Chromium. */
import { chromium, type Browser, type Page } from "@playwright/test";
import { findChromium } from "../../scripts/setup/editor.ts";
import { warehouse } from "../../webview/testing/graphs.ts";
import { median, milliseconds, percentile, type Figure } from "./report.ts";
import { graphAnswers, runAnswers } from "./views/answers.ts";
import { measureGrowth } from "./views/growth.ts";
import { openStandIn } from "./views/stand-in-host.ts";

const assets = 5_000;
const logLines = 100_000;
const frames = 150;

export async function measure(): Promise<Figure[]> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    return [
      ...(await measureGraph(browser, 1)),
      ...(await measureGraph(browser, 50)),
      await measureLog(browser),
      await measureGrowth(browser),
    ];
  } finally {
    await browser.close();
  }
}

async function measureGraph(browser: Browser, groups: number): Promise<Figure[]> {
  const graph = warehouse(assets, groups);
  const what = `5,000 assets in ${groups === 1 ? "one group" : `${groups} groups`}`;
  const times: number[] = [];
  let page!: Page;
  for (let round = 0; round < 3; round++) {
    await page?.close();
    const standIn = await openStandIn(browser, graphAnswers(graph));
    page = standIn.page;
    times.push(
      await milliseconds(async () => {
        await standIn.start();
        await drawn(page);
        // A large graph opens folded, which would be a much smaller thing to measure.
        if (groups > 1) await press(page, "Unfold all");
        await drawn(page);
      }),
    );
  }
  const edges = graph.assets.flatMap(({ deps }) => [...new Set(deps)]).length;
  const figures: Figure[] = [
    {
      name: `Drawing ${what}`,
      value: median(times) / 1000,
      unit: "s",
      detail: `${edges} edges, all unfolded, from loading the script; median of ${times.length}`,
      target: { atMost: 2 },
    },
  ];

  // Each scale is drawn in another way, and the slowest one counts.
  await press(page, "Fit to view");
  const scales: number[][] = [];
  for (let level = 0; level < 6; level++) {
    scales.push(await frameTimes(page, "[role=listbox]", "pan"));
    await press(page, "Zoom in");
    await press(page, "Zoom in");
  }
  await page.close();
  const p95s = scales.map((samples) => percentile(samples, 0.95));
  const detail = `95th percentile at the slowest of six scales: ${p95s.map(Math.round).join(", ")}`;
  return [...figures, frameFigure(`Panning ${what}`, Math.max(...p95s), detail)];
}

async function measureLog(browser: Browser): Promise<Figure> {
  const { page, start } = await openStandIn(browser, runAnswers(logLines));
  const loading = await milliseconds(async () => {
    await start();
    await page.getByText("100,000 lines").waitFor();
  });
  const samples = await frameTimes(page, "[role=log]", "scroll");
  await page.close();
  const detail = `95th percentile, with every frame a new screenful; loaded in ${Math.round(loading)} ms`;
  return frameFigure("Scrolling 100,000 log lines", percentile(samples, 0.95), detail);
}

function frameFigure(name: string, value: number, detail: string): Figure {
  return { name, value, unit: "ms a frame", detail, target: { atMost: 50 } };
}

async function press(page: Page, name: string) {
  await page.getByRole("button", { name }).dispatchEvent("click");
}

async function drawn(page: Page) {
  await page.waitForFunction(() => document.querySelector("[aria-busy=false] canvas"));
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
}

/** Moves the view once in each frame, and answers with the time between frames. */
function frameTimes(page: Page, selector: string, motion: "pan" | "scroll") {
  return page.locator(selector).evaluate(
    async (element, { motion, frames }) => {
      const times: number[] = [];
      let last = await new Promise(requestAnimationFrame);
      for (let frame = 0; frame < frames; frame++) {
        if (motion === "scroll") {
          element.scrollTop += element.scrollHeight / frames;
        } else {
          const angle = (frame / frames) * 2 * Math.PI;
          const [deltaX, deltaY] = [15 * Math.cos(angle), 15 * Math.sin(angle)];
          element.dispatchEvent(new WheelEvent("wheel", { deltaX, deltaY }));
        }
        const now = await new Promise(requestAnimationFrame);
        times.push(now - last);
        last = now;
      }
      return times;
    },
    { motion, frames },
  );
}
