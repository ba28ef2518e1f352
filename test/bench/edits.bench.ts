/** From an edit to its result in projects of real size, and what keeping them loaded costs. */
import { setTimeout as sleep } from "node:timers/promises";
import { discover } from "../../app/locations/discovery.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { Project } from "../support/project.ts";
import { medianOf, milliseconds, processorTimeOf, seconds, type Figure } from "./report.ts";
import { idleMemory, startServe, timeDaglens, timeDagster, timesFaster } from "./sides.ts";
import { firstTable, timeBodyEdits } from "./subjects.ts";
import { warehouse } from "./warehouse.ts";

const plainImport = `
  import os, time, definitions
  definitions.defs.get_repository_def().load_all_definitions()
  print(time.process_time(), flush=True)
  os._exit(0)`;

export async function measure(): Promise<Figure[]> {
  return [...(await measureAt(500, 15)), ...(await measureAt(5_000, 50))];
}

async function measureAt(assets: number, target: number): Promise<Figure[]> {
  const size = `${assets.toLocaleString("en")} assets`;
  const project = new Project(warehouse(assets));
  // Both sides find their bytecode cached.
  await project.runPython("-m", "compileall", "-q", ".");
  const isLarge = assets > 1_000;
  const samples = isLarge ? 1 : 3;
  const dagster = await medianOf(samples, () =>
    timeDagster(project, "asset", ...firstTable.materialize),
  );
  let importCost = 0;
  const python = await medianOf(samples, () =>
    milliseconds(async () => (importCost = 1000 * Number(await project.script(plainImport)))),
  );

  const serve = await startServe(project);
  await project.succeed(...firstTable.materialize);
  await project.succeed("status");
  const body = await timeBodyEdits(project, 9);
  const firstStep = await medianOf(samples, async () => {
    project.edit(firstTable.file, "One table", "One table more");
    const began = Date.now();
    await project.succeed(...firstTable.materialize);
    const time = parseFloat(project.read("out.txt")) * 1000 - began;
    await project.succeed("status");
    return time;
  });

  const figures: Figure[] = [
    timesFaster(`an edit of a body to its result, at ${size}`, body, dagster, target),
    {
      name: `an edit of a definition to the first step, at ${size}`,
      value: firstStep / python,
      unit: "times Python's import",
      detail: `Daglens ${seconds(firstStep)}, Python ${seconds(python)}`,
      target: { atMost: 1.3 },
    },
    ...(isLarge ? [...(await questions(project)), await idleTick(project, importCost)] : []),
    await idleMemory(size, project, serve),
  ];
  await project.close();
  return figures;
}

async function questions(project: Project): Promise<Figure[]> {
  const { calls } = await project.runner();
  const site = { ...project.site, location: discover(project.root).locations[0]! };
  const selection = { kind: "query", query: "table_0" } as const;
  const waits = {
    "`daglens status`": () => timeDaglens(project, "status"),
    "the launch form": () =>
      milliseconds(async () => valueOf(await calls.launchForm({ ...site, selection }))),
    "a backfill's preview": () =>
      timeDaglens(project, "backfill", "group:area_9", "--all", "--dry-run"),
  };
  const figures: Figure[] = [];
  for (const [name, wait] of Object.entries(waits)) {
    const value = (await medianOf(5, wait)) / 1000;
    figures.push({ name, value, unit: "s", detail: "median of 5", target: { atMost: 0.5 } });
  }
  return figures;
}

async function idleTick(project: Project, importCost: number): Promise<Figure> {
  const { calls } = await project.runner();
  await project.succeed("sensor", "start", "idle");
  const [trigger] = await calls.triggers();
  const reading = async () => {
    const count = async () => (await calls.ticks({ trigger: trigger!, limit: 1 }))[0]?.count ?? 0;
    // Just after a tick, no process is about to end.
    for (const before = await count(); (await count()) === before;) await sleep(100);
    await sleep(200);
    return { ticks: await count(), time: processorTimeOf(project.processes()) };
  };
  const first = await reading();
  await sleep(10_000);
  const last = await reading();
  await project.succeed("sensor", "stop", "idle");
  const cost = (last.time - first.time) / (last.ticks - first.ticks);
  return {
    name: "an idle sensor's tick",
    value: (100 * cost) / importCost,
    unit: "% of an import's processor time",
    detail: `${cost.toFixed(0)} ms and ${seconds(importCost)}`,
    target: { atMost: 1 },
  };
}
