/** Analysis of a project of 1,000 files and 5,000 assets, beside Dagster's load of it. */
import { join } from "node:path";
import { root as checkout } from "../../scripts/setup/checkout.ts";
import { largeProject, moduleOf } from "../analysis/large-project.ts";
import { LspClient } from "../analysis/lsp-client.ts";
import { Project } from "../support/project.ts";
import { median, milliseconds, percentile, seconds, type Figure } from "./report.ts";

const fileCount = 1_000;
const editCount = 60;

const load = "from shop.definitions import defs; defs.get_repository_def().load_all_definitions()";

// Python can ask for a child's peak memory, and Node cannot. Linux counts it in kilobytes.
const withPeakMemory = `
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))`;

export async function measure(): Promise<Figure[]> {
  const project = new Project(largeProject(fileCount));
  const tenfold = new Project(largeProject(fileCount * 10));
  try {
    // With bytecode in place, as it is on every load but the first.
    await project.runPython("-m", "compileall", "-q", "shop");
    const dagster = await milliseconds(() => project.runPython("-c", load));
    const checks = [await check(project), await check(project), await check(project)];
    const time = median(checks.map((each) => each.time));
    const large = await check(tenfold);
    const edits = await editTimes(project);
    return [
      {
        name: "daglens check, against Dagster's load",
        value: dagster / time,
        unit: "times faster",
        detail: `Daglens ${seconds(time)}, Dagster ${seconds(dagster)}`,
        target: { atLeast: 5 },
      },
      {
        name: "its peak memory",
        value: Math.max(...checks.map((each) => each.memory)),
        unit: "MB",
        detail: "resident",
        target: { atMost: 400 },
      },
      {
        name: "an edit to its diagnostic, 95th percentile",
        value: percentile(edits, 0.95),
        unit: "ms",
        detail: `median ${median(edits).toFixed(0)} ms of ${edits.length} edits`,
        target: { atMost: 100 },
      },
      {
        name: "ten times the project",
        value: large.time / time,
        unit: "times the time",
        detail: `${seconds(large.time)}, ${large.memory.toFixed(0)} MB`,
        target: { atMost: 12 },
      },
    ];
  } finally {
    await Promise.all([project.close(), tenfold.close()]);
  }
}

async function check(project: Project) {
  let memory = 0;
  const command = [process.execPath, join(checkout, "bin", "daglens"), "check"];
  const time = await milliseconds(
    async () => (memory = Number(await project.runPython("-c", withPeakMemory, ...command))),
  );
  return { time, memory };
}

/** Misspells an input and mends it again, in files all over the project. */
async function editTimes(project: Project) {
  const client = new LspClient(project.root);
  const ready = client.next("daglens/locations");
  await client.initialize();
  await ready;
  const times: number[] = [];
  for (let index = 1; times.length < editCount; index += 31) {
    const { path, text } = moduleOf(index);
    await client.open(path, text);
    for (const edited of [text.replace(`Limits, raw_${index}:`, `Limits, rwa_${index}:`), text]) {
      const shown = client.next<{ uri: string; diagnostics: unknown[] }>(
        "textDocument/publishDiagnostics",
        ({ uri, diagnostics }) =>
          uri === client.uri(path) && (diagnostics.length === 0) === (edited === text),
      );
      times.push(await milliseconds(() => Promise.all([client.change(path, edited), shown])));
    }
  }
  await client.close();
  return times;
}
