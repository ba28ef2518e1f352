/** Comparing two Parquet files of 5 million rows by 20 columns, beside a pandas merge. */
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { startComparing } from "../compare/driver.ts";
import { definitions, Project } from "../support/project.ts";
import { median, milliseconds, seconds, type Figure } from "./report.ts";

const turns = 3;

const source = definitions(`
  @dg.asset
  def orders():
      return dg.MaterializeResult(metadata={"path": open("side.txt").read()})`);

// A hundredth of the rows change, and a thousandth come and go, which moves all the others.
const writeTables = `
  import sys, numpy as np, pyarrow as pa, pyarrow.parquet as pq
  size, rng = 5_005_000, np.random.default_rng(1)
  words = lambda count: pa.array([f"name {n}" for n in range(count)]).take(rng.integers(0, count, size))
  columns = {
      "order_id": 7 * (np.arange(size) if sys.argv[1] == "sorted" else rng.permutation(size)),
      **{f"amount{n}": np.round(rng.random(size) * 1000, 2) for n in range(7)},
      **{f"count{n}": rng.integers(0, 10 ** (n + 1), size) for n in range(6)},
      **{f"name{n}": words(10 ** (n + 1)) for n in range(4)},
      **{f"at{n}": (rng.integers(0, 10**7, size) * 10**6).astype("datetime64[us]") for n in range(2)},
  }
  pq.write_table(pa.table(columns).slice(0, 5_000_000), "0.parquet")
  columns["amount0"] = columns["amount0"] + (np.arange(size) % 100 == 0)
  pq.write_table(pa.table(columns).slice(5_000), "1.parquet")`;

const mergeInPandas = `
  import json, resource, time, pandas as pd

  def compare():
      start = time.perf_counter()
      old, new = pd.read_parquet("0.parquet"), pd.read_parquet("1.parquet")
      merged = old.merge(new, on="order_id", how="outer", indicator=True)
      differs = False
      for name in old.columns[1:]:
          x, y = merged[name + "_x"], merged[name + "_y"]
          differs = differs | ((x != y) & ~(x.isna() & y.isna()))
      side = merged["_merge"]
      kinds = {"added": side == "right_only", "removed": side == "left_only", "changed": differs & (side == "both")}
      rows = {kind: int(found.sum()) for kind, found in kinds.items()}
      matched = time.perf_counter()
      for frame in (old, new):
          ranged = frame.select_dtypes(["number", "datetime"])
          frame.isna().sum(), frame.nunique(), ranged.min(), ranged.max()
      return {"rows": rows, "rowsMs": 1000 * (matched - start), "allMs": 1000 * (time.perf_counter() - start)}

  turns = [compare() for _ in range(${turns})]
  print(json.dumps({"turns": turns, "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}))`;

interface Turn {
  rows: { added: number; removed: number; changed: number };
  rowsMs: number;
  allMs: number;
}

/** pandas merges sorted keys without a hash table, and is then at its fastest. */
export async function measure(): Promise<Figure[]> {
  return [...(await measureWith("sorted")), ...(await measureWith("unsorted"))];
}

export async function measureWith(order: "sorted" | "unsorted"): Promise<Figure[]> {
  const project = new Project({ ...source, "side.txt": "0.parquet" });
  try {
    await project.script(writeTables, order);
    const pandas = JSON.parse(await project.script(mergeInPandas)) as {
      turns: Turn[];
      megabytes: number;
    };
    await project.run("orders");
    const ours: Turn[] = [];
    while (ours.length < turns) ours.push(await compareAfterRun(project, (ours.length + 1) % 2));
    deepStrictEqual(ours[0]!.rows, pandas.turns[0]!.rows);

    const faster = (name: string, time: "rowsMs" | "allMs", target?: Figure["target"]): Figure => {
      const [own, theirs] = [ours, pandas.turns].map((all) => median(all.map((it) => it[time])));
      const detail = `Daglens ${seconds(own!)}, pandas ${seconds(theirs!)}`;
      return { name, value: theirs! / own!, unit: "times faster", detail, target };
    };
    const [engine] = project.processes(`${project.dataFolder}/tables`);
    const peak = /^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${engine}/status`, "utf8"))![1];
    return [
      faster(`5M x 20 by ${order} keys, rows added, removed and changed`, "rowsMs", { atLeast: 2 }),
      faster("with each column's nulls, distinct values and range", "allMs"),
      {
        name: "peak memory of DuckDB's process",
        value: Number(peak) / 1024,
        unit: "MB",
        detail: `pandas ${Math.round(pandas.megabytes)} MB`,
        target: { atMost: 1_900 },
      },
    ];
  } finally {
    await project.close();
  }
}

/** From the run's end, so it includes the copy of the new file and the guess of the key. */
async function compareAfterRun(project: Project, side: number): Promise<Turn> {
  const { calls } = await project.runner();
  project.write({ "side.txt": `${side}.parquet` });
  const { id, run } = await startComparing(project, "orders");
  const { endedAt } = (await project.ended(run)).summary;
  const [value] = valueOf(await calls.comparison({ id })).values;
  const rowsMs = Date.now() - endedAt!;
  if (value?.kind !== "table") throw new Error(JSON.stringify(value));
  const { added, removed, changed } = value.rows;
  const shifts = async () => valueOf(await calls.columnShifts({ id, place: 0, key: value.key }));
  return {
    rows: { added, removed, changed },
    rowsMs,
    allMs: rowsMs + (await milliseconds(shifts)),
  };
}
