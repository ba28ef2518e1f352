/** A day of the example, the cost of a step, and idle memory: each beside Dagster's own. */
import { valueOf } from "../../common/protocol/problem-error.ts";
import { dedent, Project } from "../support/project.ts";
import { medianOf, milliseconds, type Figure } from "./report.ts";
import { idleMemory, startServe, timeDaglens, timeDagster, timesFaster } from "./sides.ts";
import { chain, dagsterPerStep, day, example, job } from "./subjects.ts";

export async function measure(): Promise<Figure[]> {
  return [...(await oneDay()), ...(await stepCost()), await exampleMemory()];
}

async function oneDay(): Promise<Figure[]> {
  const project = new Project({ "definitions.py": example });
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
  // The whole command, loading and planning included, divided by the number of steps.
  const perStep = async (source: string, steps: number) => {
    project.write({ "definitions.py": source });
    return (await milliseconds(() => project.succeed("run", ...job("job")))) / steps;
  };

  const multiprocess = await dagsterPerStep(project, "job", 8);
  const inProcess = await dagsterPerStep(project, "in_process", 100);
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
