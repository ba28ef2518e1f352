/** An op job's graph follows its runs. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../harness/fixtures.ts";
import { GraphView, project, RunView } from "./pages.ts";

test("a job's graph shows its run live, cancels it, and leads to its logs", async ({ open }) => {
  const files = project("fan.py");
  // The first mapped step fails while there is a file named "fail".
  const code = files["definitions.py"].replace("1 / n", '1 / (n + 1 - Path("fail").exists())');
  const editor = await open({ "definitions.py": code, hold: "" });
  const graph = new GraphView(editor.tabPage);
  const run = new RunView(editor.tabPage);

  await test.step("each op has its state while the run goes on, and no card moves", async () => {
    await editor.command("Daglens: Show Asset Graph");
    await expect(graph.card("invert")).toHaveAccessibleName("invert: mapped");
    await expect(graph.outcome).toBeHidden();
    const place = await graph.card("total").boundingBox();
    await graph.press("Run fan_job");
    await expect(graph.card("total")).toHaveAccessibleName("total: running");
    await expect(graph.card("split")).toHaveAccessibleName(/^split: succeeded in \d/);
    await expect(graph.card("invert")).toHaveAccessibleName("invert: 3 succeeded");
    await expect(graph.outcome).toHaveText("running");
    expect(await graph.card("total").boundingBox()).toEqual(place);
  });

  await test.step("Cancel ends it", async () => {
    await graph.press("Cancel");
    await expect(graph.outcome).toHaveText("canceled");
    await expect(graph.card("total")).toHaveAccessibleName("total: canceled");
    await expect(graph.button("Cancel")).toBeHidden();
  });

  await test.step("the next run takes its place, with mapped steps counted", async () => {
    rmSync(join(editor.folder, "hold"));
    editor.write("fail", "");
    await graph.press("Run fan_job");
    await expect(graph.outcome).toHaveText("failed");
    await expect(graph.card("invert")).toHaveAccessibleName("invert: 1 failed, 2 succeeded");
    await expect(graph.card("invert")).toContainText("2/3");
    await expect(graph.card("total")).toHaveAccessibleName("total: needs each.invert[k0]");
    await graph.card("invert").click();
    await expect(graph.facts.getByRole("link")).toHaveText("ZeroDivisionError: division by zero");
  });

  await test.step("Logs opens that run", async () => {
    await graph.press("Logs");
    await expect(run.log).toContainText("splitting in three");
    await expect(run.outcome).toHaveText("failed");
  });
});
