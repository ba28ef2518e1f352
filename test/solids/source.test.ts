/** Holds what is read from source to what Dagster 0.11.16 loads from its own tests. */
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { wiringOf } from "../../language-server/analysis/dagster/wiring.ts";
import { Source, spanOf } from "../../language-server/analysis/syntax/source.ts";
import type { Workspace } from "../../language-server/analysis/workspace.ts";
import { removed } from "../../language-server/migration/names.ts";
import { openWorkspace, pythonParser } from "../../language-server/open.ts";
import { checkWorkspace } from "../../language-server/rules/check-workspace.ts";
import type { Diagnostic } from "../../language-server/rules/core/finding.ts";
import { testPython } from "../../scripts/setup/python.ts";
import { caseFolders } from "../runner/cases.ts";

interface Loaded {
  packages: string;
  pipelines: { file: string; expression?: string; test?: string; line?: number; parts: string[] }[];
}

let pipelines: Loaded["pipelines"];
let wheel: Workspace;

beforeAll(async () => {
  const script = join(import.meta.dirname, "load_wheel_pipelines.py");
  const { stdout } = await promisify(execFile)(testPython("solids"), ["-B", script], {
    maxBuffer: 2 ** 28,
  });
  const loaded: Loaded = JSON.parse(stdout.trimEnd().split("\n").at(-1)!);
  const root = join(loaded.packages, "dagster_tests");
  const target = { kind: "module", name: "dagster_tests" } as const;
  const location = { name: "dagster_tests", root, workingDirectory: loaded.packages, target };
  wheel = await openWorkspace({ folders: [root], locations: [location] });
  pipelines = loaded.pipelines;
}, 180_000);

const summarize = ({ span, rule }: Diagnostic) =>
  `${span.file.split("/").slice(-2).join("/")} [${rule}]`;

async function readPipeline({ file, expression, test, line }: Loaded["pipelines"][number]) {
  const [analysis] = wheel.locations;
  if (expression) {
    const [statement] = (await pythonParser())(new Source(file, expression)).body;
    const value =
      statement.kind === "expression" ? analysis.valueOf(file, statement.value) : undefined;
    return value?.kind === "job" ? value : undefined;
  }
  const fn = analysis.functionsIn(file).find(({ name }) => name === test);
  const jobs = fn ? analysis.trace(fn).unit.definitions.filter((each) => each.kind === "job") : [];
  return jobs.find(({ at }) => spanOf(at).start.line + 1 === line);
}

test("nine in ten of the wheel's solids and edges are read, and none wrongly", async () => {
  const [wrong, missed]: string[][] = [[], []];
  let wholePipelines = 0;
  for (const pipeline of pipelines) {
    const { file, expression, line, parts } = pipeline;
    const job = await readPipeline(pipeline);
    const wiring = job ? wiringOf(job.graph) : { ops: [], edges: [] };
    const read = new Set([
      ...wiring.ops.map(({ name }) => name),
      ...wiring.edges.map(({ from, to }) => `${from} > ${to}`),
    ]);
    const loaded = new Set(parts);
    const named = (part: string) => `${basename(file)} ${expression ?? line}: ${part}`;
    wrong.push(...[...read].filter((part) => !loaded.has(part)).map(named));
    missed.push(...parts.filter((part) => !read.has(part)).map(named));
    if (job && parts.every((part) => read.has(part))) wholePipelines++;
  }

  const total = pipelines.flatMap(({ parts }) => parts).length;
  expect(pipelines.length).toBeGreaterThan(300);
  expect(wrong).toEqual([]);
  expect(missed.length / total, missed.join("\n")).toBeLessThanOrEqual(0.1);
  // One generated pipeline has nearly all of the parts, and would hide the loss of every other.
  expect(wholePipelines / pipelines.length, missed.join("\n")).toBeGreaterThanOrEqual(0.9);
});

test("the cases are marked only where Dagster would refuse their config", async () => {
  const workspace = await openWorkspace({ folders: caseFolders("solids") });
  expect(workspace.locations.length).toBe(caseFolders("solids").length);
  expect(checkWorkspace(workspace).diagnostics.map(summarize)).toEqual([
    "context-and-config/ill_typed.yaml [invalid-config-value]",
    // Its schedule gives no config to a pipeline that needs some.
    "modes-in-another-file/definitions.py [missing-config-field]",
  ]);
});

test("the wheel's tests are marked only for a preset whose config is made up", () => {
  expect(checkWorkspace(wheel).diagnostics.map(summarize)).toEqual([
    "snap_tests/test_active_data.py [unknown-config-field]",
  ]);
});

test("on a current Dagster, just the names that it cannot import are marked", async () => {
  const folder = mkdtempSync(join(tmpdir(), "daglens-removed-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const names = [...removed.keys()];
  const imports = names.map((name) => `from dagster import ${name}\n`).join("");
  writeFileSync(join(folder, "definitions.py"), `${imports}@pipeline\ndef load(): ...\n`);
  const workspace = await openWorkspace({ folders: [folder] });
  workspace.interpreters.set(folder, testPython());

  const code = "import dagster, sys; print(*(n for n in sys.argv[1:] if not hasattr(dagster, n)))";
  const { stdout } = await promisify(execFile)(testPython(), ["-c", code, ...names]);
  const marked = checkWorkspace(workspace).diagnostics.map(({ span }) => names[span.start.line]);
  expect(marked).toEqual(stdout.trim().split(" "));
});
