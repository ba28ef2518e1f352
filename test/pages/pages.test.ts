/** What only a browser shows of the pages: clicks, drags, focus, and state that must last. */
import { readFileSync } from "node:fs";
import type { Page as Tab } from "@playwright/test";
import { describe, onTestFinished, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { RunSpec } from "../../common/model/run.ts";
import { Partitions } from "../partitions/driver.ts";
import { sharedProject } from "../support/fixtures.ts";
import { pagesOf } from "./fixtures.ts";
import { expect } from "./host.ts";

const source = { "definitions.py": readFileSync(new URL("shop.py", import.meta.url), "utf8") };
const project = sharedProject(source);
const { location, root } = project;
const open = pagesOf(project);

const assets = (...keys: string[]) => ({ kind: "assets", keys: keys as AssetKey[] }) as const;
const button = (tab: Tab, name: string) => tab.getByRole("button", { name, exact: true });
const textbox = (tab: Tab, name: string) => tab.getByRole("textbox", { name, exact: true });
const dropdown = (tab: Tab, name: string) => tab.getByRole("combobox", { name, exact: true });

async function choose(tab: Tab, name: string, option: string | RegExp) {
  await dropdown(tab, name).click();
  await dropdown(tab, name).getByRole("option", { name: option }).click();
}

describe("the backfill dialog", () => {
  const show = async (...keys: string[]) => {
    const { tab } = await open({ kind: "partitions", location, selection: assets(...keys) });
    const cell = (name: string) => tab.getByRole("gridcell", { name });
    const plan = tab.getByRole("list", { name: "What will run" }).getByRole("listitem");
    return { tab, cell, plan };
  };

  test("a drag over weeks takes whole weeks, and every choice of a list can be clicked", async () => {
    const { tab, cell, plan } = await show("daily", "weekly");
    await cell("weekly 2024-01-08").dragTo(cell("weekly 2024-01-15"));
    await expect(plan).toHaveText([
      "daily 2024-01-08...2024-01-21 in 14 runs",
      "weekly 2024-01-08...2024-01-15 in 2 runs",
    ]);

    await dropdown(tab, "Which partitions").click();
    await expect(tab.getByRole("option")).toHaveCount(6);
    // Playwright would scroll to a choice that is cut off, which a pointer cannot.
    const reached = await tab.getByRole("option").evaluateAll((options) =>
      options.map((option) => {
        const { x, y, width, height } = option.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === option;
      }),
    );
    expect(reached).toEqual(Array(6).fill(true));
    await tab.getByRole("option", { name: "All in the range" }).click();

    await cell("daily 2024-01-10").click();
    await cell("daily 2024-01-10").dragTo(cell("daily 2024-01-11"));
    await expect(dropdown(tab, "Which partitions")).toHaveAttribute("current-value", "all");
  });

  test("over two dimensions, the cells that are marked are those that will run", async () => {
    const { tab, cell, plan } = await show("grid");
    await cell("2024-01-20|north").dragTo(cell("2024-01-18|north"));
    await expect(plan).toHaveText(["grid 2024-01-18|north...2024-01-20|north in 3 runs"]);
    await expect(tab.getByRole("gridcell", { selected: true })).toHaveCount(3);
    await textbox(tab, "From").fill("2024-01-19");
    await textbox(tab, "To").fill("2024-01-20");
    await expect(plan).toHaveText(["grid 2024-01-19|north...2024-01-20|south in 4 runs"]);
    await expect(tab.getByRole("gridcell", { selected: true })).toHaveCount(4);

    // The keyboard goes into a panel, and comes back to where it was.
    for (const key of ["Escape", "Enter"]) await tab.keyboard.press(key);
    await expect(tab.getByRole("dialog", { name: "grid 2024-01-18|north" })).toBeFocused();
    await tab.keyboard.press("Escape");
    await expect(tab.getByRole("grid")).toBeFocused();
  });

  test("a drag takes in no partition that the page's filter hides", async () => {
    const partitions = new Partitions(project);
    const keysOf = await partitions.setOf("daily");
    await partitions.backfill("daily", { keysOf, among: ["2024-01-01", "2024-01-05"] });
    const { tab, cell, plan } = await show("daily");
    await choose(tab, "Show the runs of", /^Backfill of daily/);
    await expect(tab.getByRole("gridcell")).toHaveCount(2);
    await cell("2024-01-01").dragTo(cell("2024-01-05"));
    await choose(tab, "Which partitions", "All in the range");
    await expect(plan).toHaveText(["daily 2024-01-01, 2024-01-05 in 2 runs"]);
  });
});

describe("the launch form", () => {
  const spec: RunSpec = { location, selection: assets("export") };
  const configOf = (config: Record<string, number | string>) => ({ ops: { export: { config } } });

  test("sends None and the empty string, and leaves out a remembered field that has gone", async () => {
    const remembered = configOf({ limit: 3, region: "eu" });
    const { tab, launched } = await open({ kind: "launch", spec }, { remembered });
    await expect(tab.getByText("ops.export.config.region: eu")).toBeVisible();
    await button(tab, "Set limit to None").click();
    await button(tab, "Set columns to None").click();
    await button(tab, "Set prefix to an empty string").click();
    await expect(tab.getByRole("button", { pressed: true })).toHaveCount(3);
    await button(tab, "Launch").click();
    await expect.poll(() => launched).toHaveLength(1);
    await project.ended(launched[0]!);
    expect(await project.events(launched[0]!)).toContainEqual(
      expect.objectContaining({
        text: expect.stringContaining("Export(limit=None, prefix='', columns=None)"),
      }),
    );
  });

  test("keeps what was typed and chosen, however it is asked for again", async () => {
    const { tab, emit } = await open({ kind: "launch", spec, lastPartition: { kind: "latest" } });
    await textbox(tab, "limit").fill("7");
    await choose(tab, "Partition", "north");
    const again = { ...spec, config: configOf({ limit: 2 }) };
    emit("onPage", { kind: "launch", spec: again, lastPartition: { kind: "key", key: "south" } });
    await expect(button(tab, "Use that config")).toBeVisible();
    await expect(textbox(tab, "limit")).toHaveValue("7");
    await expect(dropdown(tab, "Partition")).toHaveAttribute("current-value", "north");
    await button(tab, "Use that config").click();
    await expect(textbox(tab, "limit")).toHaveValue("2");

    emit("onPage", { kind: "launch", spec: { ...spec, partition: { kind: "key", key: "south" } } });
    await expect(dropdown(tab, "Partition")).toHaveAttribute("current-value", "south");
  });

  test("takes the tags of a request whose config is the same", async () => {
    const first = { ...spec, config: configOf({ limit: 2 }), tags: { try: "first" } };
    const { tab, emit } = await open({ kind: "launch", spec: first });
    await tab.getByRole("tab", { name: "Tags" }).click();
    emit("onPage", { kind: "launch", spec: { ...first, tags: { try: "second" } } });
    await expect(textbox(tab, "Run tags")).toHaveValue("try=second");
  });

  test("the partition's stepper keeps the focus at its end", async () => {
    const { tab } = await open({ kind: "launch", spec });
    await button(tab, "Previous partition").press("Enter");
    await expect(button(tab, "Previous partition")).toBeDisabled();
    await expect(button(tab, "Launch")).toBeEnabled();
    await tab.keyboard.press("Enter");
    await expect(button(tab, "Previous partition")).toBeFocused();
    await expect(dropdown(tab, "Partition")).toHaveAttribute("current-value", "north");
  });

  test("takes a pasted query whole, and saves a preset by keyboard", async () => {
    const { tab } = await open({ kind: "launch", spec });
    await textbox(tab, "prefix").evaluate((input) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text", "select *\nfrom orders");
      input.dispatchEvent(
        new ClipboardEvent("paste", { clipboardData, bubbles: true, composed: true }),
      );
    });
    await button(tab, "Save as a preset…").press("Enter");
    await expect(tab.locator('[aria-label="Preset name"]').first()).toBeFocused();
    await tab.keyboard.type("query\n");
    await expect
      .poll(() => project.read(".daglens/presets/export/query.yaml"))
      .toMatch(/select \*\n +from orders/);
  });

  test("a preset's field that has gone is an error, with a way to remove it", async () => {
    project.write({ ".daglens/presets/export/old.yaml": JSON.stringify(configOf({ gone: 1 })) });
    const { tab } = await open({ kind: "launch", spec });
    await choose(tab, "Preset", "old");
    await expect(button(tab, "Launch")).toBeDisabled();
    await tab.getByRole("link", { name: "Remove it" }).click();
    await expect(button(tab, "Launch")).toBeEnabled();
  });

  test("follows a changed Config class once the user turns to it again", async () => {
    const { tab, emit } = await open({ kind: "launch", spec });
    await textbox(tab, "limit").fill("7");
    await textbox(tab, "prefix").fill("tea");
    onTestFinished(() => project.write(source));
    project.edit("definitions.py", "Optional[int] = 10\n    prefix", "str\n    suffix");
    emit("onCodeEdited", undefined);
    await expect(button(tab, "Update the form")).toBeVisible();
    await textbox(tab, "limit").click();
    await expect(textbox(tab, "suffix")).toBeVisible();
    await expect(textbox(tab, "limit")).toHaveValue("7");
    await expect(button(tab, "Launch")).toBeEnabled();

    project.write(source);
    emit("onCodeEdited", undefined);
    await button(tab, "Update the form").click();
    await expect(textbox(tab, "prefix")).toHaveValue("tea");
  });
});

test("a preview of nothing notices the first data, and a year in its metadata has no comma", async () => {
  const asset = { location, asset: "prices" as AssetKey };
  const { tab, emit } = await open({ kind: "preview", ...asset });
  await expect(tab.getByRole("alert")).toContainText("There is nothing to preview");
  await project.run("prices");
  await button(tab, "Show the new rows").click();
  await expect(tab.getByRole("gridcell")).toHaveText(["tea"]);
  await expect(button(tab, "Show the new rows")).toBeHidden();
  emit("onPage", { kind: "asset", ...asset });
  await expect(tab.getByRole("region", { name: "Latest" })).toContainText("year2024");
});

test("a preview of a partition that was never built says so", async () => {
  const asset = "weekly" as AssetKey;
  const { tab } = await open({ kind: "preview", location, asset, partition: "2024-01-08" });
  await expect(tab.getByRole("alert")).toContainText(
    "The partition 2024-01-08 of weekly has not been materialized yet.",
  );
});

test("the log's filters outlast a fold of the chosen step, and a look at the config", async () => {
  const { summary } = await project.run({ selection: { kind: "job", name: "shards" } });
  const { tab } = await open({ kind: "run", root, run: summary.id });
  await button(tab, "Unfold load").click();
  await tab.getByRole("treeitem", { name: "load[a]" }).click();
  await textbox(tab, "Search the log").fill("loading");
  await button(tab, "Fold load").click();
  await tab.getByRole("tab", { name: "Config and tags" }).click();
  await tab.getByRole("tab", { name: "Log" }).click();
  await expect(tab.getByText("1 matching")).toBeVisible();
  await expect(textbox(tab, "Search the log")).toHaveValue("loading");
  await expect(tab.getByRole("log")).toContainText("loading a");
});
