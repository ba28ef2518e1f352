/**
 * Edits and runs in one real editor, with the lineage panel, the trees and a run view open, and
 * compares what each process holds early and late. `DAGLENS_SOAK_RUNS` scales it down.
 */
import { expect as impatient } from "@playwright/test";
import type { Editor } from "../editor/harness/editor.ts";
import { patience } from "../editor/harness/patience.ts";
import { processesOf } from "../editor/harness/processes.ts";
import { packageExtension, startEditorServer } from "../editor/harness/server.ts";
import { LineageView, RunView } from "../editor/views/pages.ts";
import type { Figure } from "./report.ts";
import { takeReadings, type Reading } from "./soak/readings.ts";

const expect = impatient.configure({ timeout: patience });

const runs = Number(process.env.DAGLENS_SOAK_RUNS ?? 500);
// The first stage fills what is meant to fill: compiled code, caches, and the list of runs.
const stages = 5;
const maxMemoryGrowthPercent = 10;

const files = {
  "definitions.py": `from pathlib import Path

import dagster as dg
from tables import tables


@dg.asset(check_specs=[dg.AssetCheckSpec("is_even", asset="orders")])
def orders():
    """Odd turns fail the check, and every tenth fails outright."""
    [draft] = [name for name in globals() if name.startswith("draft_")]
    turn = int(draft.removeprefix("draft_"))
    print("This is turn", turn)
    Path("turn.txt").write_text(str(turn))
    yield dg.Output(turn, metadata={"share": 1 / (turn % 10)})
    yield dg.AssetCheckResult(passed=turn % 2 == 0)


@dg.asset
def draft_1(orders): ...


defs = dg.Definitions(assets=dg.load_assets_from_current_module(include_specs=True))
`,
  "tables.py": `import dagster as dg

tables = [dg.AssetSpec(f"table_{number}", group_name="tables") for number in range(20)]
`,
};

export async function measure(): Promise<Figure[]> {
  const server = await startEditorServer(packageExtension());
  try {
    const editor = await server.open(files);
    const readings = await soak(editor).finally(() =>
      editor.page.screenshot({ path: "test-results/soak.png" }),
    );
    return readings[0]!.map((_, index) => compare(readings.map((stage) => stage[index]!)));
  } finally {
    await server.stop();
  }
}

/** Returns the readings at the end of each stage. */
async function soak(editor: Editor) {
  await editor.openFile("definitions.py");
  await editor.command("Daglens: Show Lineage");
  await editor.clickLens("def orders", "Materialize");
  await expect(editor.statusBar).toContainText("orders succeeded");
  await showLatestRun(editor, 1);
  await editor.goTo("def draft_1");
  await editor.page.keyboard.press("Home");
  for (let word = 0; word < 2; word++) await editor.page.keyboard.press("ControlOrMeta+ArrowRight");

  const nodePids = () => {
    const { Python, ...others } = processesOf(editor.folder);
    return Object.values(others).flatMap((processes) => processes.map(({ pid }) => pid));
  };
  const original = nodePids();
  expect(original, "one extension host, language server and runner").toHaveLength(3);
  const readings: Reading[][] = [];
  for (let done = 1; done <= runs; done++) {
    await editAndRun(editor, done + 1);
    if (done % 25 === 0) console.log(`  ${4 * done} edits and ${done} runs are done`);
    if (done < (runs * (readings.length + 1)) / stages) continue;
    readings.push(await takeReadings(editor));
    expect(nodePids(), "a process that was replaced would hide its leak").toEqual(original);
    console.log(
      `  ${readings
        .at(-1)!
        .map((reading) => `${reading.name} ${inWords(reading)}`)
        .join("; ")}`,
    );
  }
  await expect(editor.row("Catalogue", `draft_${runs + 1}`)).toBeVisible();
  await expect(await editor.pastNotifications()).toHaveCount(0);
  return readings;
}

/** Breaks, repairs and twice renames an asset, awaiting each in the lineage panel, and then runs. */
async function editAndRun(editor: Editor, turn: number) {
  const lineage = new LineageView(editor.sidePanel);
  const { keyboard } = editor.page;
  const [last, next] = [`draft_${turn - 1}`, `draft_${turn}`];

  await keyboard.insertText("!");
  await lineage.node(last).filter({ hasText: "syntax error" }).waitFor();
  await keyboard.press("Backspace");
  await lineage.node(last).filter({ hasNotText: "syntax error" }).waitFor();
  await keyboard.insertText("_");
  await lineage.node(`${last}_`).waitFor();
  await keyboard.press("ControlOrMeta+Shift+ArrowLeft");
  await keyboard.insertText(next);
  await lineage.node(next).waitFor();

  // A launch begins by saving, so a file that stays unsaved shows that the key was lost.
  await expect(async () => {
    await keyboard.press("Shift+Alt+M");
    const saved = expect.poll(() => editor.read("definitions.py"), {
      intervals: [50],
      timeout: 20_000,
    });
    await saved.toContain(`${next}(`).catch((error) => {
      console.log(`  the key for run ${turn} did nothing, and is pressed again`);
      throw error;
    });
  }).toPass({ timeout: patience });
  await expect.poll(() => editor.read("turn.txt"), { intervals: [50] }).toBe(String(turn));
  // The run view follows one run in nine from its middle, and stays open through the others.
  if (turn % 9 === 0) await showLatestRun(editor, turn);
  // No two runs in a row end alike, so this is never the last one's outcome.
  const outcome =
    turn % 10 === 0 ? "failed" : turn % 2 === 0 ? "succeeded (" : "succeeded, 1 check";
  await expect(editor.statusBar).toContainText(`orders ${outcome}`);
}

async function showLatestRun(editor: Editor, turn: number) {
  const run = new RunView(editor.tabPage);
  await expect(async () => {
    await editor.rows("Runs").first().click();
    await expect(run.log).toContainText(`This is turn ${turn}`, { timeout: 10_000 });
  }).toPass({ timeout: patience });
  // Back to the code, where the cursor still is.
  await editor.tab("definitions.py").click();
}

function compare(series: Reading[]): Figure {
  const [early, late] = [series[0]!, series.at(-1)!];
  const { name, kind } = early;
  const detail = series.map(inWords).join(" → ");
  if (kind === "count") {
    return { name, value: late.value - early.value, unit: "more", detail, target: { atMost: 0 } };
  }
  // How much of its freed memory a process hands back is up to its allocator.
  const target = kind === "live bytes" ? { atMost: maxMemoryGrowthPercent } : undefined;
  return { name, value: 100 * (late.value / early.value - 1), unit: "% more", detail, target };
}

function inWords({ kind, value }: Reading) {
  return kind === "count" ? String(value) : `${(value / 1e6).toFixed(1)} MB`;
}
