/** What it costs to tell which of 5,000 built assets are outdated. */
import { Project } from "../support/project.ts";
import { recordBuilds } from "./recorded-builds.ts";
import { medianOf, milliseconds, type Figure } from "./report.ts";
import { timeDaglens } from "./sides.ts";
import { firstTable } from "./subjects.ts";
import { nameOf, warehouse } from "./warehouse.ts";

const assets = 5_000;

export async function measure(): Promise<Figure[]> {
  const project = new Project(warehouse(assets));
  await project.succeed(...firstTable.materialize);
  await project.stopRunner();
  const partitionOf = (index: number) => (Math.floor(index / 25) % 10 === 9 ? "2025-01-01" : "");
  recordBuilds(
    project,
    Array.from({ length: assets }, (_, at) => [nameOf(at), partitionOf(at)]),
  );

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
