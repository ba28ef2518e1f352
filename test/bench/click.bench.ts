/** From a click on a lens, or a launch request to `dagster dev`, to the asset's first line. */
import { expect } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { testPython } from "../../scripts/setup/python.ts";
import { packageExtension, startEditorServer } from "../editor/harness/server.ts";
import { median, type Figure } from "./report.ts";

const files = {
  "reached.txt": "",
  "definitions.py": `import time

import dagster as dg
import duckdb

days = dg.DailyPartitionsDefinition(start_date="2024-03-01", end_date="2024-04-30")


@dg.asset(partitions_def=days)
def readings():
    now = time.time()
    with open("reached.txt", "a") as reached:
        print(now * 1000, file=reached)
    duckdb.connect("readings.duckdb").execute("create or replace table readings as select 1")


defs = dg.Definitions(assets=[readings])
`,
};

// Polls are slow, so that they take little from what is being timed. The asset keeps the time.
const patience = { timeout: 120_000, intervals: [500] };

export async function measure(): Promise<Figure[]> {
  const daglens = median(await clicks(7));
  const dagster = median(await dagsterDevLaunches(3));
  return [
    {
      name: "warm click to user code",
      value: dagster / daglens,
      unit: "times sooner",
      detail: `Daglens ${Math.round(daglens)} ms, dagster dev ${Math.round(dagster)} ms`,
      target: { atLeast: 15 },
    },
  ];
}

async function clicks(count: number) {
  const server = await startEditorServer(packageExtension());
  try {
    const editor = await server.open(files);
    await editor.openFile("definitions.py");
    await editor.page.evaluate(() =>
      addEventListener("pointerup", () => (document.body.dataset.clicked = `${Date.now()}`), true),
    );
    return await sample(count, editor.folder, {
      async launch() {
        await editor.clickLens("def readings", "Materialize");
        return Number(await editor.page.evaluate(() => document.body.dataset.clicked));
      },
      finish: () => expect(editor.statusBar).toContainText("succeeded", patience),
    });
  } finally {
    await server.stop();
  }
}

/** Sends what Dagster's UI sends, so the time that the UI itself takes is not counted. */
async function dagsterDevLaunches(count: number) {
  const folder = mkdtempSync(join(tmpdir(), "daglens-bench-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const env = { ...process.env, DAGSTER_HOME: join(folder, "home") };
  mkdirSync(env.DAGSTER_HOME);
  writeFileSync(join(env.DAGSTER_HOME, "dagster.yaml"), "telemetry:\n  enabled: false\n");

  const port = await freePort();
  const args = ["dev", "-f", "definitions.py", "--host", "127.0.0.1", "--port", `${port}`];
  const dagster = join(dirname(testPython()), "dagster");
  const dev = spawn(dagster, args, { cwd: folder, env, stdio: "ignore" });
  const exited = once(dev, "exit");
  const ask = async (query: string) => {
    const response = await fetch(`http://127.0.0.1:${port}/graphql`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ query }),
    });
    return response.text();
  };

  try {
    const assets = () => ask("{ assetNodes { id } }").catch(() => "");
    await expect.poll(assets, patience).toContain("readings");
    return await sample(count, folder, {
      async launch() {
        const sent = Date.now();
        expect(await ask(launchReadings)).toContain("LaunchRunSuccess");
        return sent;
      },
      finish: () => expect.poll(() => ask(latestRun), patience).toContain("SUCCESS"),
    });
  } finally {
    dev.kill("SIGINT");
    await exited;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

const latestRun = "{ runsOrError(limit: 1) { ... on Runs { results { status } } } }";

const launchReadings = `mutation {
  launchRun(executionParams: {
    selector: {
      repositoryLocationName: "definitions.py"
      repositoryName: "__repository__"
      jobName: "__ASSET_JOB"
      assetSelection: [{ path: ["readings"] }]
    }
    executionMetadata: { tags: [{ key: "dagster/partition", value: "2024-04-29" }] }
  }) { __typename }
}`;

/** `launch` returns when it began. The first launch warms up, and is not counted. */
async function sample(
  count: number,
  folder: string,
  { launch, finish }: { launch: () => Promise<number>; finish: () => Promise<void> },
) {
  const reached = () => readFileSync(join(folder, "reached.txt"), "utf8").split("\n").slice(0, -1);
  const samples: number[] = [];
  while (samples.length <= count) {
    const began = await launch();
    await expect.poll(reached, patience).toHaveLength(samples.length + 1);
    samples.push(Number(reached().at(-1)) - began);
    await finish();
  }
  return samples.slice(1);
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
