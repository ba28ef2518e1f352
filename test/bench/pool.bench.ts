/** The way that Windows and macOS run, with `DAGLENS_FORK=off`. */
import { setTimeout as sleep } from "node:timers/promises";
import { Project } from "../support/project.ts";
import { medianOf, milliseconds, type Figure } from "./report.ts";
import { idleMemory, startServe, timeDaglens, timeDagster, timesFaster } from "./sides.ts";
import { chain, dagsterPerStep, day, example, firstTable, job, timeBodyEdits } from "./subjects.ts";
import { warehouse } from "./warehouse.ts";

const env = { DAGLENS_FORK: "off" };
// As long as a person takes to read a result and make an edit. The pool refills meanwhile.
const pauseMs = 5_000;

export async function measure(): Promise<Figure[]> {
  return [...(await oneDay()), ...(await edits()), await longChain()];
}

async function oneDay(): Promise<Figure[]> {
  const project = new Project({ "definitions.py": example }, { env });
  const dagster = await medianOf(3, () => timeDagster(project, "asset", ...day));
  const cold = await medianOf(3, async () => {
    await project.stopRunner();
    return timeDaglens(project, ...day);
  });
  const serve = await startServe(project);
  await project.succeed(...day);
  const atOnce = await medianOf(3, () => timeDaglens(project, ...day));
  const warm = await medianOf(5, () => sleep(pauseMs).then(() => timeDaglens(project, ...day)));
  const figures = [
    timesFaster("one day, with `daglens serve` up", warm, dagster, 10),
    timesFaster("one day, straight after another", atOnce, dagster),
    timesFaster("one day, from cold", cold, dagster),
    await idleMemory("the example", project, serve, 1),
  ];
  await project.close();
  return figures;
}

async function edits(): Promise<Figure[]> {
  const project = new Project(warehouse(500), { env });
  const { file, materialize } = firstTable;
  await project.runPython("-m", "compileall", "-q", ".");
  const dagster = await medianOf(3, () => timeDagster(project, "asset", ...materialize));
  const serve = await startServe(project);
  await project.succeed(...materialize);
  const body = await timeBodyEdits(project, 5, pauseMs);
  const definition = await medianOf(3, async () => {
    project.edit(file, "One table", "One table more");
    await sleep(pauseMs);
    return timeDaglens(project, ...materialize);
  });
  const figures = [
    timesFaster("an edit of a body to its result, at 500 assets", body, dagster, 10),
    timesFaster("an edit of a definition to its result", definition, dagster),
    await idleMemory("500 assets", project, serve, 1),
  ];
  await project.close();
  return figures;
}

async function longChain(): Promise<Figure> {
  const steps = 40;
  const project = new Project({}, { env });
  const dagster = await dagsterPerStep(project, "job", 8);
  project.write({ "definitions.py": chain(steps) });
  const serve = await startServe(project);
  const ours = (await milliseconds(() => project.succeed("run", ...job("job")))) / steps;
  serve.child.kill();
  await project.close();
  return timesFaster(`a step in a chain of ${steps}`, ours, dagster, 4);
}
