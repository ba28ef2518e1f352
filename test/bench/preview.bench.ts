/** Copying and reading a pandas frame of 5 million rows by 20 columns, and a small one. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { RowsRequest } from "../../common/model/table-view.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { definitions, Project } from "../support/project.ts";
import { median, megabytesOf, milliseconds, seconds, type Figure } from "./report.ts";

const rows = 5_000_000;
const source = definitions(`
  import numpy as np, pandas as pd

  def frame(size):
      rng = np.random.default_rng(1)
      words = pd.array([f"customer {n}" for n in range(5000)], dtype="str")
      return pd.DataFrame({
          "id": np.arange(size),
          "at": pd.date_range("2024-01-01", periods=size, freq="s", tz="Europe/Rome"),
          **{f"amount{n}": rng.normal(100, 30, size) for n in range(8)},
          **{f"count{n}": rng.integers(0, 1000, size) for n in range(6)},
          **{f"name{n}": words.take(rng.integers(0, 5000, size)) for n in range(4)},
      })

  @dg.asset
  def large(): return frame(${rows})

  @dg.asset
  def exported(large):
      large.to_parquet("large.parquet")
      return dg.MaterializeResult(metadata={"path": "large.parquet"})

  @dg.asset
  def small(): return frame(1000)`);

export async function measure(): Promise<Figure[]> {
  const project = new Project(source);
  try {
    return await figuresOf(project);
  } finally {
    await project.close();
  }
}

async function figuresOf(project: Project): Promise<Figure[]> {
  const { calls } = await project.runner();
  const figures: Figure[] = [];
  const preview = async (asset: string) =>
    valueOf(await calls.preview({ ...project.site, asset: asset as AssetKey })).copy.id;
  async function time(name: string, works: (() => Promise<unknown>)[], atMost?: number) {
    const samples = [];
    for (const work of works) samples.push(await milliseconds(work));
    const detail = `median of ${samples.length}, slowest ${seconds(Math.max(...samples))}`;
    figures.push({
      name,
      value: median(samples),
      unit: "ms",
      detail,
      target: atMost ? { atMost } : undefined,
    });
  }
  const page = (copy: string, request: Partial<RowsRequest>) => async () =>
    valueOf(await calls.tableRows({ copy, offset: 0, limit: 200, cellLength: 1000, ...request }));
  const depths = [0.13, 0.37, 0.59, 0.79, 0.9999].map((share) => Math.floor(rows * share));

  await project.run("*");
  await preview("small");
  const fresh = [];
  for (let turn = 0; turn < 3; turn++) {
    await project.run("small");
    fresh.push(await milliseconds(() => preview("small")));
  }
  const detail = "1,000 rows, copied anew after a run";
  figures.push({
    name: "small preview",
    value: median(fresh),
    unit: "ms",
    detail,
    target: { atMost: 500 },
  });

  await time("5M x 20, first look at a Parquet file", [() => preview("exported")]);
  const file = await preview("exported");
  await time(
    "deep page of that file",
    depths.map((offset) => page(file, { offset })),
    100,
  );

  await time("5M x 20, first look at a pickled frame", [() => preview("large")]);
  await time(
    "second look",
    depths.map(() => () => preview("large")),
    100,
  );
  const copy = await preview("large");
  await time(
    "first page",
    depths.map(() => page(copy, {})),
    100,
  );
  await time(
    "deep page",
    depths.map((offset) => page(copy, { offset })),
    100,
  );

  const sort = [{ column: 2, descending: true }];
  await time("sorted, first page", [page(copy, { sort })]);
  await time(
    "sorted, next pages",
    [200, 400, 600].map((offset) => page(copy, { sort, offset })),
    100,
  );
  await time(
    "sorted, after a jump",
    depths.slice(2).map((offset) => page(copy, { sort, offset })),
  );
  await time("filtered to a tenth, first page", [
    page(copy, { filters: [{ column: 10, test: "<", value: "100" }] }),
  ]);
  await time("search of all columns", [
    page(copy, { filters: [{ test: "contains", value: "customer 4999" }] }),
  ]);
  await time(
    "profile of a column",
    [0, 1, 2, 10, 16].map(
      (column) => async () => valueOf(await calls.tableProfile({ copy, column })),
    ),
  );
  const engine = project.processes(`${project.dataFolder}/tables`);
  figures.push({
    name: "DuckDB's process",
    value: megabytesOf(engine),
    unit: "MB",
    detail: "after all these",
  });
  return figures;
}
