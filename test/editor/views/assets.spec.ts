/** From the side panel to the graph, the details, the preview and the launch form, in one window. */
import { expect, test } from "../harness/fixtures.ts";
import {
  AssetView,
  GraphView,
  LaunchView,
  LineageView,
  PreviewView,
  project,
  RunView,
} from "./pages.ts";

test("assets are run, read and configured from their views", async ({ open }) => {
  const editor = await open(project("shop.py"));
  const lineage = new LineageView(editor.sidePanel);
  const graph = new GraphView(editor.tabPage);
  const details = new AssetView(editor.tabPage);
  const preview = new PreviewView(editor.tabPage);
  const form = new LaunchView(editor.tabPage);
  const run = new RunView(editor.tabPage);

  await test.step("the panel opens source, follows the cursor and survives a typo", async () => {
    await editor.command("Daglens: Show Lineage");
    await expect(lineage.nodes).toHaveText([/^orders/, /^totals/, /^mail/, /^top/]);
    await lineage.node("mail").click();
    await expect(lineage.node("mail")).toHaveAttribute("aria-current", "true");
    await editor.goTo("def totals");
    await expect(lineage.node("totals")).toHaveAttribute("aria-current", "true");

    await editor.replaceLine("def mail", "def mail(: ...");
    await expect(lineage.node("mail")).toHaveAccessibleName("mail: never run, syntax error");
    await expect(lineage.nodes).toHaveCount(4);
    await editor.replaceLine("def mail", "def letter(): ...");
    await expect(lineage.node("letter")).toHaveAccessibleName("letter: never run");
  });

  await test.step("a selection runs with its downstream, and each state has its words", async () => {
    await lineage.textbox("Search assets").fill("group:ingest");
    await expect(lineage.nodes).toHaveCount(1);
    await lineage.node("orders").click();
    await lineage.textbox("Search assets").clear();
    await lineage.tick("Downstream");
    await lineage.press("Materialize 3");
    await expect(lineage.node("letter")).toHaveAccessibleName("letter: blocked by positive");
    await expect(lineage.node("totals")).toHaveAccessibleName(
      "totals: materialized, 1 check failed",
    );
    await expect(lineage.node("totals")).toContainText("positive · bad_rows 1");
    await expect(lineage.node("orders")).toHaveAccessibleName(
      "orders: materialized, 1 of 3 partitions",
    );
  });

  await test.step("details show metadata and its change, and a description stays text", async () => {
    await lineage.node("orders").hover();
    await lineage.node("orders").getByRole("button", { name: "Details of orders" }).click();
    await expect(details.frame.getByText("<b>Not bold</b>, no link")).toBeVisible();
    await expect(details.link("no link")).toHaveCount(0);
    await details.press("Choose a partition…");
    await editor.pick("north");
    await expect(details.section("Latest")).toContainText("5, was 4");
    await expect(
      details.frame.getByRole("img", { name: "Plot of rows: 2 values, 4 to 5" }),
    ).toBeVisible();
  });

  await test.step("a preview reads a path's file, or a value from its IO manager", async () => {
    await details.press("Preview");
    await expect(preview.columns).toHaveText([/^item/, /^price.*(DOUBLE|BIGINT)/]);
    await expect(preview.cells).toHaveCount(10);
    await preview.choose("Partition", "west");
    await expect(preview.cells).toHaveCount(8);

    await lineage.node("totals").hover();
    await lineage.press("Details of totals");
    await expect(details.check("positive")).toHaveAccessibleName("positive: failed");
    await details.press("Run the check positive");
    await expect(details.check("positive").getByRole("img", { name: /^failed/ })).toHaveCount(2);
    await details.press("Preview");
    await expect(preview.cells).toHaveText(["tea", "-3", "jam", "null"]);
    await lineage.press("Materialize totals");
    await preview.press("Show the new rows");
    await expect(preview.button("Show the new rows")).toBeHidden();
    await expect(preview.cells).toHaveCount(4);
  });

  await test.step("missing config opens a form that checks limits, and remembers", async () => {
    await lineage.press("Materialize top");
    await expect(form.field("limit")).toContainText("How many items to keep.");
    await form.textbox("limit").fill("0");
    await expect(form.field("limit").getByRole("alert")).toContainText("greater than 0");
    await expect(form.button("Launch")).toBeDisabled();
    await form.textbox("limit").fill("3");
    await form.choose("order", "desc");
    await form.showTab("YAML");
    const yaml = "ops:\n  top:\n    config:\n      limit: 3\n      order: desc\n";
    await expect(form.textbox("Run config as YAML")).toHaveValue(yaml);
    await form.press("Save as a preset…");
    await form.textbox("Preset name").fill("three");
    await form.press("Save");
    await expect(form.frame.getByRole("combobox", { name: "Preset" })).toContainText("three");
    await form.textbox("Run config as YAML").fill(yaml.replace("3", "7"));
    await form.showTab("Tags");
    await form.textbox("Run tags").fill("why=a test");
    await form.press("Launch");
    await expect(run.outcome).toHaveText("succeeded");
    await expect(run.log).toContainText("keeping 7 in desc order");
    await run.showTab("Config and tags");
    await expect(run.frame.getByText("why=a test")).toBeVisible();

    // An open form would keep what was typed in it.
    await editor.tab("Launch top").click({ button: "middle" });
    await lineage.node("top").click();
    await lineage.press("Launch with config…");
    await expect(form.textbox("limit")).toHaveValue("7");
    await form.choose("Preset", "three");
    await expect(form.textbox("limit")).toHaveValue("3");
  });

  await test.step("half-typed text outlasts the folding of its section", async () => {
    const fold = form.frame.getByText("Resources, executor and loggers");
    const limits = form.textbox("multiprocess.tag_concurrency_limits");
    await fold.click();
    await form.choose("config", "multiprocess");
    await limits.fill("[{key: db");
    await fold.click();
    await expect(limits).toBeHidden();
    await fold.click();
    await expect(limits).toHaveValue("[{key: db");
  });

  await test.step("the graph filters, folds, stays put during a run, and exports", async () => {
    await editor.command("Daglens: Show Asset Graph");
    await expect(graph.cards).toHaveCount(4);
    await graph.textbox("Filter").fill("+totals");
    await expect(graph.cards).toHaveCount(2);
    await graph.textbox("Filter").clear();
    await expect(graph.cards).toHaveCount(4);
    await graph.press("Fold reports");
    await expect(graph.card("reports")).toHaveAccessibleName("reports: 3 assets, 1 with failures");
    await graph.card("reports").click();

    await graph.card("letter").click();
    const place = await graph.card("letter").boundingBox();
    await graph.press("Materialize 1");
    await expect(graph.card("letter")).toHaveAccessibleName("letter: materialized");
    expect(await graph.card("letter").boundingBox()).toEqual(place);

    await graph.press("Export as SVG");
    await expect(editor.pickerInput).toHaveValue(/\.svg$/);
    await editor.pickerInput.fill(`${editor.folder}/graph.svg`);
    await editor.pickerInput.press("Enter");
    await expect.poll(() => editor.read("graph.svg")).toMatch(/^<svg[^]*>letter<\/text>/);
  });
});
