/** A remote step is drawn with its queue, waits for a worker, and shows its task's progress. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startRedis } from "../../scripts/remote/brokers.ts";
import { celeryWorker, type Service } from "../../scripts/remote/service.ts";
import { installCelery } from "../../scripts/setup/brokers.ts";
import { expect, test } from "./harness/fixtures.ts";
import { GraphView, RunView } from "./views/pages.ts";

const definitions = `import dagster as dg
from daglens_remote import remote

@dg.asset
@remote("hold", queue="gpu")
def scan():
    return (yield {"name": "scan"})
`;

test("a remote step shows its queue, its wait and its progress", async ({ open }) => {
  const { pipeline, tasks } = installCelery();
  const redis = await startRedis();
  let worker: Service | undefined;
  try {
    const files = { "definitions.py": definitions, ".env": `CELERY_BROKER_URL=${redis.url}` };
    const editor = await open(files, { settings: { "daglens.python": pipeline } });
    const [graph, run] = [new GraphView(editor.tabPage), new RunView(editor.tabPage)];

    await editor.command("Daglens: Show Asset Graph");
    await expect(graph.card("scan")).toContainText("queue gpu");
    await graph.card("scan").click();
    await graph.press("Materialize 1");
    await expect(graph.card("scan")).toHaveAccessibleName("scan: on queue gpu, 1 waiting");
    await editor.activity("Daglens").click();
    await editor.row("Runs", "scan").click();
    await expect(run.step("scan")).toHaveAccessibleName("scan: on queue gpu, 1 waiting");

    const source = readFileSync(join(import.meta.dirname, "..", "remote", "tasks.py"));
    const cwd = join(editor.folder, "..");
    writeFileSync(join(cwd, "tasks.py"), source);
    const env = { CELERY_BROKER_URL: redis.url };
    worker = await celeryWorker(tasks, { app: "tasks", queue: "gpu" }, { cwd, env });
    await expect(run.step("scan")).toHaveAccessibleName(/^scan: 50% halfway, running on gpu@/);
    await expect(run.log).toContainText("rows 49");
    writeFileSync(join(cwd, "scan.go"), "");
    await expect(run.outcome).toHaveText("succeeded");
  } finally {
    await worker?.kill();
    await redis.remove();
  }
});
