/** One table of every command, and of what each view waits for, on four projects. */
import { discover } from "../../app/locations/discovery.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { LspClient } from "../analysis/lsp-client.ts";
import { subjects, type Subject } from "./commands/subjects.ts";
import { medianOf, milliseconds, type Figure } from "./report.ts";
import { startServe, timeDaglens, timeDagster, timesFaster } from "./sides.ts";

/** A row that does not apply to a project is left empty. */
type Rows = Record<string, (() => Promise<number>) | "" | undefined>;

const afterEdit = "materialize, after an edit of a body";

export async function measure(): Promise<Figure[]> {
  const table: Record<string, Record<string, number>> = {};
  const figures: Figure[] = [];
  for (const [name, make] of Object.entries(subjects)) {
    const subject = await make();
    const { project, assets, target, flags = [] } = subject;
    const record = (row: string, time: number) => ((table[row] ??= {})[name] = Math.round(time));
    const materialize = ["materialize", "--select", assets, ...flags];
    await project.runPython("-m", "compileall", "-q", ".");
    const dagster = await timeDagster(project, "asset", ...materialize, ...target);
    record("dagster asset materialize", dagster);

    await project.succeed(...materialize);
    await project.stopRunner();
    record("materialize, from cold", await timeDaglens(project, ...materialize));
    await project.stopRunner();
    const began = performance.now();
    const serve = await startServe(project);
    record("serve, until it is ready", performance.now() - began);
    await project.succeed(...materialize);
    await project.succeed("status");
    for (const [row, wait] of Object.entries({ ...commands(subject), ...(await views(subject)) })) {
      if (wait) record(row, await medianOf(3, wait));
    }
    figures.push(
      timesFaster(`an edit to its result in ${name}`, table[afterEdit]![name]!, dagster),
    );
    serve.child.kill();
    await project.close();
  }
  console.log("  In milliseconds:");
  console.table(table);
  return figures;
}

function commands({
  project,
  assets,
  body,
  flags = [],
  partitioned,
  sensor,
  schedule,
  job,
}: Subject): Rows {
  const command =
    (...words: string[]) =>
    () =>
      timeDaglens(project, ...words);
  const materialize = command("materialize", assets, ...flags);
  // These exit with 1 when they find something, which is no fault here.
  const report =
    (...words: string[]) =>
    () =>
      milliseconds(() => project.daglens(...words));
  const [file, text] = body;
  return {
    [afterEdit]: () => {
      project.edit(file, text, `${text}0`);
      return materialize();
    },
    "runs retry --all": command("runs", "retry", "--all"),
    runs: command("runs"),
    "runs show": command("runs", "show"),
    status: command("status"),
    "backfill --dry-run": partitioned && command("backfill", partitioned, "--all", "--dry-run"),
    "backfill list": command("backfill", "list"),
    sensor: command("sensor"),
    "sensor test": sensor && command("sensor", "test", sensor),
    schedule: command("schedule"),
    "schedule test": schedule && command("schedule", "test", schedule),
    run: job && command("run", "-j", job, ...flags),
    graph: command("graph"),
    check: report("check"),
    migrate: report("migrate"),
    doctor: report("doctor"),
    "lsp, until its first answer": async () => {
      const client = new LspClient(project.root, { env: project.env });
      const time = await milliseconds(async () => {
        await client.initialize();
        await client.connection.sendRequest("workspace/symbol", { query: assets.split(",")[0] });
      });
      await client.close();
      return time;
    },
  };
}

/** Each view's questions to the runner. The section `views` times the drawing. */
async function views({ project, assets }: Subject): Promise<Rows> {
  const { calls } = await project.runner();
  const [location] = discover(project.root).locations;
  const site = { runtime: project.runtime, location: location! };
  const asset = assets.split(",")[0] as AssetKey;
  const run = (await calls.runs({ limit: 1 }))[0]!.id;
  const view = (ask: () => Promise<unknown>) => () => milliseconds(ask);
  return {
    "view: lineage": view(() =>
      Promise.all([calls.snapshot(site.location), calls.assetStatuses()]),
    ),
    "view: launch form": view(async () =>
      valueOf(await calls.launchForm({ ...site, selection: { kind: "assets", keys: [asset] } })),
    ),
    "view: partitions": view(async () => {
      valueOf(await calls.refreshPartitions(site));
      await calls.matrix({ location: site.location });
    }),
    "view: run": view(() => Promise.all([calls.run(run), calls.events({ run, after: 0 })])),
    "view: asset": view(() =>
      Promise.all([calls.assetHistory({ asset }), calls.preview({ ...site, asset })]),
    ),
    "view: automation": view(async () => valueOf(await calls.loadTriggers(site))),
  };
}
