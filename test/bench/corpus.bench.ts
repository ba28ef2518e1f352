/** Reads Dagster's own tests, which use every corner of its API, each file as a code location. */
import { existsSync, globSync } from "node:fs";
import { basename, join } from "node:path";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { openWorkspace } from "../../language-server/open.ts";
import { run, tools } from "../../scripts/setup/checkout.ts";
import { testPython } from "../../scripts/setup/python.ts";
import { milliseconds, type Figure } from "./report.ts";

const version = "1.13.27";

export async function measure(): Promise<Figure[]> {
  const root = sourceDistribution();
  const files = globSync("dagster_tests/**/*.py", { cwd: root }).map((file) => join(root, file));
  const locations = files.map((path): CodeLocation => ({
    name: basename(path),
    root,
    workingDirectory: root,
    target: { kind: "file", path },
  }));
  const workspace = await openWorkspace({ folders: [root], locations });
  const times: number[] = [];
  let [crashes, functions, definitions] = [0, 0, 0];
  for (const [index, analysis] of workspace.locations.entries()) {
    const read = () => {
      definitions += analysis.graph.assets.length + analysis.graph.jobs.length;
      for (const fn of analysis.functionsIn(files[index]!)) {
        definitions += analysis.trace(fn).unit.definitions.length;
        functions++;
      }
      analysis.reset();
    };
    try {
      times.push(await milliseconds(read));
    } catch (error) {
      console.error(files[index], error);
      crashes++;
    }
  }
  const detail = `${files.length} files, ${functions} functions, ${definitions} definitions`;
  return [
    {
      name: "crashes on dagster_tests",
      value: crashes,
      unit: "files",
      detail,
      target: { atMost: 0 },
    },
    {
      name: "the slowest file",
      value: Math.max(...times),
      unit: "ms",
      detail: basename(files[times.indexOf(Math.max(...times))]!),
    },
  ];
}

function sourceDistribution() {
  const folder = join(tools, "sources");
  const root = join(folder, `dagster-${version}`);
  if (!existsSync(root)) {
    run(
      testPython(),
      "-m",
      "pip",
      "download",
      "--quiet",
      "--no-deps",
      "--no-binary",
      "dagster",
      "--dest",
      folder,
      `dagster==${version}`,
    );
    run(testPython(), "-m", "tarfile", "--extract", `${root}.tar.gz`, folder);
  }
  return root;
}
