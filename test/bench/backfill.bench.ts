/** A month of the example beside Dagster's command line, a long backfill, and a large status. */
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isActive } from "../../common/model/backfill.ts";
import { Database } from "../../runner/store/database.ts";
import { migrations } from "../../runner/store/schema/migrations.ts";
import { root } from "../../scripts/setup/checkout.ts";
import { Partitions } from "../partitions/driver.ts";
import { definitions, Project } from "../support/project.ts";
import { median, megabytesOf, milliseconds, percentile, seconds, type Figure } from "./report.ts";

export async function measure(): Promise<Figure[]> {
  return [await oneMonth(), ...(await thousandRuns()), ...(await largeStatus())];
}

async function inProject<Result>(
  files: Record<string, string>,
  work: (project: Project) => Promise<Result>,
) {
  const project = new Project(files);
  return work(project).finally(() => project.close());
}

/** Dagster is timed on three of the days, since each call costs the same. */
function oneMonth(): Promise<Figure> {
  const example = readFileSync(join(root, "examples", "bike-hire", "definitions.py"), "utf8");
  return inProject({ "definitions.py": example }, async (project) => {
    const what = ["-f", "definitions.py", "--select", "dock_logs,trips"];
    const calls = [];
    for (const day of ["2025-07-01", "2025-07-02", "2025-07-03"]) {
      const words = ["-m", "dagster", "asset", "materialize", ...what, "--partition", day];
      calls.push(await milliseconds(() => project.runPython(...words)));
    }
    const ours = await milliseconds(async () => {
      const { code, output } = await project.daglens(
        "backfill",
        ...what,
        "--from",
        "2025-06-01",
        "--to",
        "2025-06-30",
      );
      if (code !== 0) throw new Error(output);
    });
    return {
      name: "30 days from cold, beside 30 calls of `dagster asset materialize`",
      value: (30 * median(calls)) / ours,
      unit: "times faster",
      detail: `Daglens ${seconds(ours)}, Dagster 30 × ${seconds(median(calls))}`,
      target: { atLeast: 15 },
    };
  });
}

/** Meanwhile, a client asks for what an editor with the matrix open asks for, as often. */
function thousandRuns(count = 1_000): Promise<Figure[]> {
  const files = definitions(`
    @dg.asset(partitions_def=dg.StaticPartitionsDefinition([str(n) for n in range(${count})]))
    def nothing() -> None: ...`);
  return inProject(files, async (project) => {
    const partitions = new Partitions(project);
    const { calls } = await project.runner();
    const id = await partitions.start("nothing");
    const samples: { done: number; at: number; megabytes: number; answerMs: number }[] = [];
    for (
      let backfill = await calls.backfill(id);
      isActive(backfill!);
      backfill = await calls.backfill(id)
    ) {
      const answerMs = await milliseconds(() =>
        Promise.all([calls.assetStatuses(), calls.matrix({ location: project.location })]),
      );
      // Reading every process's memory is slow, so one sample in ten does.
      const megabytes = samples.length % 10 === 0 ? megabytesOf(project.processes()) : NaN;
      samples.push({
        done: backfill!.runs.succeeded ?? 0,
        at: performance.now(),
        megabytes,
        answerMs,
      });
      await sleep(150);
    }
    const ended = await partitions.ended(id);
    if (ended.state !== "succeeded") throw new Error(JSON.stringify(ended));

    // The first tenth is left out as warm-up.
    const [early, late] = [0.1, 0.8].map((from) => {
      const some = samples.filter(
        ({ done }) => done >= from * count && done < (from + 0.2) * count,
      );
      const [first, last] = [some[0]!, some.at(-1)!];
      const megabytes = median(some.map((sample) => sample.megabytes).filter(Number.isFinite));
      return { perRun: (last.at - first.at) / (last.done - first.done), megabytes };
    }) as [{ perRun: number; megabytes: number }, { perRun: number; megabytes: number }];
    const answers = samples.map(({ answerMs }) => answerMs);
    return [
      {
        name: `a run late in a backfill of ${count}, beside an early one`,
        value: late.perRun / early.perRun,
        unit: "times the cost",
        detail: `${late.perRun.toFixed(0)} ms and ${early.perRun.toFixed(0)} ms`,
        target: { atMost: 1.3 },
      },
      {
        name: "memory late in that backfill, beside early",
        value: late.megabytes / early.megabytes,
        unit: "times the PSS",
        detail: `${late.megabytes.toFixed(0)} MB and ${early.megabytes.toFixed(0)} MB`,
        target: { atMost: 1.2 },
      },
      {
        name: "statuses and the matrix during that backfill, 95th percentile",
        value: percentile(answers, 0.95),
        unit: "ms",
        detail: `median ${median(answers).toFixed(0)} ms`,
        target: { atMost: 100 },
      },
    ];
  });
}

/** A million runs would take days, so their results are written straight into the store. */
function largeStatus(): Promise<Figure[]> {
  const files = definitions(`
    hours = dg.HourlyPartitionsDefinition(start_date="2024-01-01-00:00", end_date="2025-02-20-16:00")
    def nothing() -> None: ...
    def link(n):
        return dg.asset(name=f"a{n}", deps=[f"a{n - 1}"] if n else [], partitions_def=hours)(nothing)
    defs = dg.Definitions(assets=[link(n) for n in range(100)])`);
  return inProject(files, async (project) => {
    const partitions = new Partitions(project);
    // With a build, the keys are worked out and kept, as they would be after a million.
    await project.run({ selection: { kind: "query", query: "a0" }, partition: { kind: "latest" } });
    const [section] = await partitions.sections("*");
    await project.stopRunner();
    const store = new Database(
      globSync(join(project.dataFolder, "history-*.sqlite"))[0]!,
      migrations,
    );
    store.transaction(() => {
      for (const table of ["cells", "builds", "bases", "partition_keys"])
        store.run(`delete from ${table}`);
      // One partition in 200 has failed.
      const fill = `insert into cells select json_array('asset', ?), number,
                    iif((number + ?) % 200, 1, -1) * (? + number) from partition_keys`;
      store.run(
        "insert into partition_keys (partition) select value from json_each(?)",
        JSON.stringify(section!.keys),
      );
      for (let n = 0; n < 100; n++) store.run(fill, `a${n}`, n * 7, 1.7e12 + n);
      store.run(`insert into builds (asset, number, at, read_at, changed_at, basis)
                 select subject ->> 1, number, result, result, result, 1 from cells where result > 0`);
      const basis = { code: { state: "known", hash: "other code" } };
      store.run("insert into bases values (1, 0, ?)", JSON.stringify(basis));
    });
    store.close();

    const { calls } = await project.runner();
    let known = 0;
    const statuses = await milliseconds(async () => {
      for (const { partitions } of await calls.assetStatuses()) known += partitions!.materialized;
    });
    if (known !== 995_000) throw new Error(`${known} partitions have data, and not 995,000.`);
    const matrix = await milliseconds(() => calls.matrix({ location: project.location }));
    const again = await milliseconds(() => calls.assetStatuses());
    return [
      {
        name: "status of 100 assets by 10,000 outdated partitions, from a new runner",
        value: statuses + matrix,
        unit: "ms",
        detail: `statuses ${statuses.toFixed(0)} ms, matrix ${matrix.toFixed(0)} ms, statuses again ${again.toFixed(0)} ms`,
        target: { atMost: 1_000 },
      },
    ];
  });
}
