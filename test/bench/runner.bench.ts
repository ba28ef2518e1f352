/** A day of the example, the cost of a step, and idle memory: each beside Dagster's own. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { root } from "../../scripts/setup/checkout.ts";
import { dedent, Project } from "../support/project.ts";
import { medianOf, milliseconds, type Figure } from "./report.ts";
import { idleMemory, startServe, timeDaglens, timeDagster, timesFaster } from "./sides.ts";

const example = readFileSync(join(root, "examples", "bike-hire", "definitions.py"), "utf8");

export async function measure(): Promise<Figure[]> {
  return [...(await oneDay()), ...(await stepCost()), await exampleMemory()];
}

async function oneDay(): Promise<Figure[]> {
  const project = new Project({ "definitions.py": example });
  const words = ["materialize", "-f", "definitions.py", "--select", "dock_logs,trips"];
  const day = [...words, "--partition", "2025-06-01"];
  const ours = () => milliseconds(() => project.succeed(...day));

  const dagster = await medianOf(3, () => timeDagster(project, "asset", ...day));
  const cold = await medianOf(3, async () => {
    await project.stopRunner();
    return ours();
  });
  const serve = await startServe(project);
  const warm = await medianOf(9, () => timeDaglens(project, ...day));
  serve.child.kill();
  await project.close();

  return [
    timesFaster("one day, with `daglens serve` up", warm, dagster, 22),
    timesFaster("one day, from cold", cold, dagster, 3),
  ];
}

const chain = (length: number) =>
  dedent(`
    import dagster as dg
    def nothing() -> None: ...
    def link(n):
        return dg.asset(name=f"a{n}", deps=[f"a{n - 1}"] if n else [])(nothing)
    defs = dg.Definitions(
        assets=[link(n) for n in range(${length})],
        jobs=[
            dg.define_asset_job("job"),
            dg.define_asset_job("in_process", executor_def=dg.in_process_executor),
        ],
    )`);

const fan = (width: number) =>
  dedent(`
    import dagster as dg
    @dg.op(out=dg.DynamicOut())
    def split():
        for n in range(${width}): yield dg.DynamicOutput(n, mapping_key=str(n))
    @dg.op
    def each(n): return n
    @dg.op
    def total(parts): return sum(parts)
    @dg.job
    def job(): total(split().map(each).collect())`);

async function stepCost(): Promise<Figure[]> {
  const project = new Project({});
  const job = (name: string) => ["-f", "definitions.py", "-j", name];
  // The whole command, loading and planning included, divided by the number of steps.
  const perStep = async (source: string, steps: number) => {
    project.write({ "definitions.py": source });
    return (await milliseconds(() => project.succeed("run", ...job("job")))) / steps;
  };
  // The slope between two lengths, so that Dagster's start-up does not count against it.
  const dagsterPerStep = async (name: string, steps: number) => {
    const times = [];
    for (const length of [1, 1 + steps]) {
      project.write({ "definitions.py": chain(length) });
      times.push(await timeDagster(project, "job", "execute", ...job(name)));
    }
    return (times[1]! - times[0]!) / steps;
  };

  const multiprocess = await dagsterPerStep("job", 8);
  const inProcess = await dagsterPerStep("in_process", 100);
  valueOf(await (await project.runner()).calls.warm({ runtime: project.runtime }));
  const chains = [await perStep(chain(100), 100), await perStep(chain(1000), 1000)] as const;
  const fans = [await perStep(fan(100), 102), await perStep(fan(1000), 1002)] as const;
  await project.close();

  const ms = (time: number) => `${time.toFixed(0)} ms`;
  const beside = (name: string, theirs: number): Figure => ({
    name: `a trivial step, beside the ${name} executor`,
    value: theirs / chains[0],
    unit: "times faster",
    detail: `Daglens ${ms(chains[0])}, Dagster ${ms(theirs)}`,
  });
  const growth = (shape: string, [small, large]: readonly [number, number]): Figure => ({
    name: `a step in a ${shape} of 1,000, beside one of 100`,
    value: large / small,
    unit: "times the cost",
    detail: `${ms(large)} and ${ms(small)}`,
    target: { atMost: 1.3 },
  });
  return [
    { ...beside("default", multiprocess), target: { atLeast: 20 } },
    { ...beside("in-process", inProcess), target: { atLeast: 1.3 } },
    growth("chain", chains),
    growth("map", fans),
  ];
}

async function exampleMemory(): Promise<Figure> {
  const project = new Project({ "definitions.py": example });
  const serve = await startServe(project);
  await project.succeed("materialize", "--select", "*", "--latest");
  const figure = await idleMemory("the example", project, serve);
  await project.close();
  return figure;
}
