/** What it costs to tell which of 5,000 built assets are outdated. */
import { globSync } from "node:fs";
import { join } from "node:path";
import { Database } from "../../runner/store/database.ts";
import { migrations } from "../../runner/store/schema/migrations.ts";
import { Project } from "../support/project.ts";
import { medianOf, milliseconds, type Figure } from "./report.ts";
import { timeDaglens } from "./sides.ts";
import { firstTable } from "./subjects.ts";
import { nameOf, warehouse } from "./warehouse.ts";

const assets = 5_000;

export async function measure(): Promise<Figure[]> {
  const project = new Project(warehouse(assets));
  await project.succeed(...firstTable.materialize);
  await project.stopRunner();
  recordBuilds(project);

  const { calls } = await project.runner();
  const timeStatuses = async (expected: number) => {
    let found = 0;
    const time = await milliseconds(async () => {
      found = (await calls.assetStatuses()).filter(({ outdated }) => outdated).length;
    });
    if (found !== expected) throw new Error(`${found} assets are outdated, and not ${expected}.`);
    return time;
  };
  const first = await timeStatuses(0);
  let edits = 0;
  const afterEdit = await medianOf(3, () => {
    project.edit("warehouse/shared.py", "{text}", `{text}${++edits}`);
    return timeStatuses(assets);
  });
  await project.succeed("status");
  const status = await medianOf(5, () => timeDaglens(project, "status"));
  await project.close();

  const figure = (name: string, ms: number, detail: string) => ({
    name,
    value: ms / 1000,
    unit: "s",
    detail,
  });
  return [
    figure("statuses with no keys kept", first, "a whole analysis"),
    figure("statuses after an edit that reaches every asset", afterEdit, "median of 3"),
    {
      ...figure("`daglens status` with all outdated", status, "median of 5"),
      target: { atMost: 0.5 },
    },
  ];
}

/** As another tool's would be, which take the code's keys when those are first worked out. */
function recordBuilds(project: Project) {
  const store = new Database(
    globSync(join(project.dataFolder, "history-*.sqlite"))[0]!,
    migrations,
  );
  store.transaction(() => {
    store.run("insert or ignore into partition_keys (partition) values ('2025-01-01')");
    for (let index = 0; index < assets; index++) {
      store.run(
        `replace into builds (asset, number, at, read_at, changed_at)
         select ?, number, 1, 1, 1 from partition_keys where partition = ?`,
        nameOf(index),
        Math.floor(index / 25) % 10 === 9 ? "2025-01-01" : "",
      );
    }
  });
  store.close();
}
