/** A mapped job is drawn, fails, is repaired, and is retried across a window reload. */
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../harness/fixtures.ts";
import { GraphView, LineageView, project, RunView } from "./pages.ts";

test("a failed run leads to its cause, and is retried from there", async ({ open }) => {
  const editor = await open(project("fan.py"));
  const graph = new GraphView(editor.tabPage);
  const run = new RunView(editor.tabPage);
  const hold = join(editor.folder, "hold");

  await test.step("the op graph marks map and collect, and works by keyboard", async () => {
    await editor.command("Daglens: Show Lineage");
    await new LineageView(editor.sidePanel).nodes.getByText("Job fan_job").click();
    await expect(graph.card("invert")).toHaveAccessibleName("invert: mapped");
    await expect(graph.stage.getByText(/^(map|collect)$/)).toHaveCount(2);
    await expect(graph.button("Fold each")).toBeVisible();
    await graph.stage.press("ArrowRight");
    await graph.stage.press("Space");
    await expect(graph.button("Run 1 op")).toBeVisible();
    await graph.stage.press("Escape");
    await graph.press("Run fan_job");
  });

  await test.step("the cause comes first, and prints and logs form one stream", async () => {
    await editor.row("Runs", "fan_job").click();
    await expect(run.outcome).toHaveText("failed");
    await expect(run.alerts).toContainText("ZeroDivisionError: division by zero");
    await expect(run.step("each.invert")).toHaveAccessibleName("each.invert 2/3: k0 failed");
    await expect(run.step("total")).toHaveAccessibleName("total: needs each.invert[k0]");
    await expect(run.steps).toHaveText([/^split/, /^each/, /^total/]);
    await expect(run.log).toContainText("splitting in three");
    await expect(run.log).not.toContainText("succeeded");
    await run.textbox("Search the log").fill("ZERO IS");
    await expect(run.log).toHaveText(/split\s*warning\s*zero is among them$/);
    await run.textbox("Search the log").clear();
    await run.tick("Engine events");
    await run.step("each.invert").click();
    await expect(run.log).toContainText("succeeded");
    await expect(run.log).not.toContainText("splitting in three");
  });

  await test.step("only the failed step runs again, with the repaired code", async () => {
    await run
      .link(/definitions\.py:\d+/)
      .first()
      .click();
    await editor.replaceLine("return 1 / n", "return 1 / (n or 4)");
    await editor.tab(/^Run /).last().click();
    writeFileSync(hold, "");
    await run.press("Retry failed");
    await expect(run.log).toContainText("holding");
    await expect(run.step("each.invert")).toHaveAccessibleName("each.invert 1/1: succeeded");
    await expect(run.step("split")).toHaveCount(0);
  });

  await test.step("the view comes back after a reload, and follows the run to its end", async () => {
    await editor.reload();
    await expect(run.step("total")).toHaveAccessibleName("total: running");
    rmSync(hold);
    await expect(run.outcome).toHaveText("succeeded");
    await expect(run.log).toContainText("total is 1.75");
  });

  await test.step("a run starts again from one step, and is canceled", async () => {
    writeFileSync(hold, "");
    await run.step("total").hover();
    await run.press("Run again from total");
    await expect(run.step("total")).toHaveAccessibleName("total: running");
    await run.press("Cancel");
    await expect(run.outcome).toHaveText("canceled");
  });
});
