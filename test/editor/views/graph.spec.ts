/** The graph and the lineage panel as they are drawn, in a browser with no VS Code around them. */
import { expect, test as base } from "@playwright/test";
import { findChromium } from "../../../scripts/setup/editor.ts";
import { asset, graphOf, marts, warehouse } from "../../../webview/testing/graphs.ts";
import { graphAnswers } from "../../bench/views/answers.ts";
import { openStandIn, type Answers } from "../../bench/views/stand-in-host.ts";
import { GraphView, LineageView } from "./pages.ts";

const test = base.extend<{
  show: (answers: Answers, width?: number) => ReturnType<typeof openStandIn>;
}>({
  show: async ({ browser }, use) => {
    await use(async (answers, width = 1250) => {
      const host = await openStandIn(browser, answers, { width, height: 820 });
      await host.start();
      return host;
    });
    for (const context of browser.contexts()) await context.close();
  },
});
test.use({ launchOptions: { executablePath: findChromium(), args: ["--disable-gpu"] } });

/** The cards whose names are cut, or drawn less than 9 px tall. */
function illegible(graph: GraphView) {
  return graph.cards.evaluateAll((cards) =>
    cards.flatMap((card) => {
      const name = card.querySelector<HTMLElement>(".card-name")!;
      const scale = name.getBoundingClientRect().height / name.offsetHeight;
      const size = scale * parseFloat(getComputedStyle(name).fontSize);
      return name.scrollWidth > name.clientWidth || size < 9 ? name.textContent : [];
    }),
  );
}

/** How much of the stage's width the cards span. */
async function widthFilled(graph: GraphView) {
  const edges = await graph.cards.evaluateAll((cards) =>
    cards.map((card) => card.getBoundingClientRect()).flatMap(({ left, right }) => [left, right]),
  );
  return (Math.max(...edges) - Math.min(...edges)) / (await graph.stage.boundingBox())!.width;
}

test("sixty assets fill the tab with whole names, and again when it is resized", async ({
  show,
}) => {
  const { page } = await show(graphAnswers(marts()));
  const graph = new GraphView(page);
  for (const width of [1250, 1920, 900]) {
    await page.setViewportSize({ width, height: Math.max(820, width / 2) });
    await expect.poll(() => widthFilled(graph)).toBeGreaterThan(0.85);
    await expect(graph.cards).toHaveCount(60);
    await expect(page.getByRole("img", { name: "Minimap" })).toBeHidden();
    expect(await illegible(graph)).toEqual([]);
  }
});

test("long and wide names are whole on both kinds of card", async ({ show }) => {
  const names = ["WWWWWWWWWWWWWWWWWWWWWWWWMMMM", "eu/größte_kunden", "us/größte_kunden"];
  const { page } = await show(graphAnswers(graphOf(names.map((key) => asset(key)))));
  const graph = new GraphView(page);
  await expect(graph.cards).toHaveText(Array(3).fill(/materialized/));
  expect(await illegible(graph)).toEqual([]);
  await graph.press("Show only names on the cards");
  await expect(graph.cards).toHaveText(names);
  expect(await illegible(graph)).toEqual([]);
});

test("500 assets open on their groups, and a group unfolds at a legible size", async ({ show }) => {
  const { page } = await show(graphAnswers(warehouse(500, 5)));
  const graph = new GraphView(page);
  await graph.card("domain_2").click();
  await graph.cards
    .and(page.getByLabel(/^domain_2\//))
    .first()
    .waitFor();
  expect(await illegible(graph)).toEqual([]);
  await graph.stage.press("Backspace");
  await expect(graph.cards).toHaveCount(5);
});

test("the mouse and the keys trace a card's edges", async ({ show }) => {
  const { page } = await show(graphAnswers(marts()));
  const graph = new GraphView(page);
  const lit = (emphasis: string) => graph.cards.and(page.locator(`[data-emphasis=${emphasis}]`));
  await graph.card("sales_1").hover();
  await expect(lit("near")).toHaveText(["staging_1", "sales_0", "sales_1", "sales_2"]);
  await expect(lit("faded")).toHaveCount(0);

  await graph.card("sales_2").click();
  await expect(graph.facts).toContainText("10 upstream");
  await expect(lit("faded")).toHaveCount(60 - 11);
  await graph.link("Filter to its lineage").click();
  await expect(graph.cards).toHaveCount(11);

  await graph.textbox("Filter").clear();
  await graph.card("raw_7").click();
  await graph.stage.press("Shift+ArrowRight");
  await expect(graph.facts).toContainText("staging_7");
  await graph.stage.press("Space");
  await expect(graph.button("Materialize 2")).toBeVisible();
  await graph.stage.press("Escape");
  await expect(graph.button("Materialize all 60")).toBeVisible();
});

test("the legend names each icon, and selects what it counts", async ({ show }) => {
  const answers = graphAnswers(marts());
  const { page } = await show({ ...answers, assetStatuses: answers.assetStatuses!.slice(7) });
  const graph = new GraphView(page);
  await expect(graph.button("Select 53 materialized")).toBeVisible();
  await graph.press("Select 7 never run");
  await expect(graph.button("Materialize 7")).toBeVisible();
});

test("a filter leaves the graph's selection alone, and says what it hides", async ({ show }) => {
  const { page } = await show(graphAnswers(marts()));
  const graph = new GraphView(page);
  await graph.press("Fold sales");
  await graph.card("sales").click({ modifiers: ["Control"] });
  await graph.card("raw_1").click({ modifiers: ["Control"] });
  await graph.textbox("Filter").fill("sales_3");
  await expect(graph.hiddenSelection).toContainText("10 selected are hidden");
  await expect(graph.button("Materialize 11")).toBeVisible();
  await graph.textbox("Filter").fill("no such name");
  await expect(graph.button("Materialize 11")).toBeVisible();

  await graph.textbox("Filter").fill("_1");
  await graph.link("Deselect them").click();
  await expect(graph.button("Materialize 2")).toBeVisible();
  await graph.press("Clear the selection");
  await expect(graph.button("Materialize 6 shown")).toBeVisible();
});

test("a search leaves the panel's selection alone, and says what it hides", async ({ show }) => {
  const { page } = await show({ ...graphAnswers(marts()), page: { kind: "lineage" } }, 300);
  const lineage = new LineageView(page);
  await lineage.textbox("Search assets").fill("group:raw");
  await lineage.press("Select all that match");
  await lineage.textbox("Search assets").fill("_1");
  await expect(lineage.hiddenSelection).toContainText("9 selected are hidden");
  await expect(lineage.button("Materialize 10")).toBeVisible();
  await lineage.link("Deselect them").click();
  await expect(lineage.hiddenSelection).toBeHidden();
  await lineage.textbox("Search assets").press("Escape");
  await expect(lineage.textbox("Search assets")).toHaveValue("");
  await expect(lineage.button("Materialize 1")).toBeVisible();
});

test("in the panel, Tab leaves the list after one row, and hovering moves nothing", async ({
  show,
}) => {
  const keys = Array.from({ length: 12 }, (_, n) => `shop/orders_of_a${"x".repeat(n)}`);
  const answers = graphAnswers(graphOf(keys.map((key) => asset(key))));
  const { page } = await show({ ...answers, page: { kind: "lineage" } }, 240);
  const lineage = new LineageView(page);
  await lineage.nodes.first().press("Space");
  for (const name of [`Details of ${keys[0]}`, `Materialize ${keys[0]}`, "Materialize 1"]) {
    await page.keyboard.press("Tab");
    await expect(lineage.button(name).first()).toBeFocused();
  }
  const heights = () => lineage.nodes.evaluateAll((rows) => rows.map((row) => row.clientHeight));
  const before = await heights();
  for (const key of keys.slice(0, 8)) {
    await lineage.node(key).hover();
    expect(await heights()).toEqual(before);
  }
});
