/** A day of the rain gauges example, beside Dagster 0.11 with a process for each step. */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/setup/checkout.ts";
import { installTestEnvironment } from "../../scripts/setup/python.ts";
import { Project } from "../support/project.ts";
import { median, milliseconds, type Figure } from "./report.ts";

const day = { config: { day: "2021-03-01" } };
const config = {
  solids: { list_files: day },
  resources: { archive: day },
  execution: { multiprocess: {} },
};

export async function measure(): Promise<Figure[]> {
  installTestEnvironment("solids.txt");
  const project = new Project({ "day.yaml": JSON.stringify(config) }, { environment: "solids" });
  cpSync(join(root, "examples", "solids-rain-gauges"), project.root, { recursive: true });
  const flags = ["-f", "definitions.py", "-p", "rainfall", "-c", "day.yaml"];
  const run = async () => {
    const { code, output } = await project.daglens("run", ...flags);
    if (code !== 0) throw new Error(output);
  };

  try {
    const theirs = await milliseconds(() =>
      project.runPython("-m", "dagster", "pipeline", "execute", ...flags),
    );
    await project.runner();
    await run();
    const samples = [];
    while (samples.length < 5) samples.push(await milliseconds(run));
    const ours = median(samples);
    const detail = `Daglens ${ours.toFixed(0)} ms, Dagster 0.11 ${theirs.toFixed(0)} ms`;
    return [
      {
        name: "six mapped and collected solids, warm",
        value: theirs / ours,
        unit: "times faster",
        detail,
      },
    ];
  } finally {
    await project.close();
  }
}
