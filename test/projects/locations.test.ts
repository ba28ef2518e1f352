/** Two code locations with an interpreter each, under a path with spaces, accents and a quote. */
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { testPython } from "../../scripts/setup/python.ts";
import { project } from "../support/fixtures.ts";
import type { Project } from "../support/project.ts";

// A project, its Dagster instance and its history all go into the temporary folder.
const awkward = mkdtempSync(join(tmpdir(), "Données d'été "));
vi.stubEnv("TMPDIR", awkward);
afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(awkward, { recursive: true, force: true, maxRetries: 10 });
});

const ingest = `import os
import dagster as dg

@dg.asset
def orders():
    print("Dagster", dg.__version__, "for", os.getenv("TEAM"), "in", os.getenv("REGION"))
    return [1, 2, 3]

defs = dg.Definitions(assets=[orders])
`;

const report = `import dagster as dg

@dg.asset
def total(orders):
    print("Dagster", dg.__version__, "sums to", sum(orders))

defs = dg.Definitions(assets=[dg.SourceAsset("orders"), total])
`;

function linkEnvironment({ root }: Project, path: string, name: string) {
  symlinkSync(join(testPython(name), "..", ".."), join(root, path));
}

async function materialize(shop: Project, location: string, asset: string) {
  return (await shop.daglens("materialize", "--location", location, "--select", asset)).output;
}

test("workspace.yaml names each location's interpreter, and data crosses between them", async () => {
  const shop = project({
    "workspace.yaml": `load_from:
  - python_file: { relative_path: ingest.py, location_name: ingest }
  - python_file:
      relative_path: report.py
      location_name: report
      executable_path: vieux café/bin/python
`,
    "ingest.py": ingest,
    "report.py": report,
  });
  linkEnvironment(shop, "vieux café", "dagster-1.9");
  // Keeps the runner, and so the warm Pythons, from one command to the next.
  await shop.runner();

  expect(await materialize(shop, "ingest", "orders")).toMatch(/Dagster 1\.13\./);
  expect(await materialize(shop, "report", "total")).toMatch(/Dagster 1\.9\.\d+ sums to 6/);
  expect((await shop.daglens("runs", "retry", "--all")).output).toMatch(/Dagster 1\.9\./);
});

test("a dg workspace's projects keep their .venv, and share its instance and its .env", async () => {
  const member = (name: string, source: string) => ({
    [`${name}/pyproject.toml`]: `[tool.dg.project]\nroot_module = "${name}"`,
    [`${name}/src/${name}/__init__.py`]: "",
    [`${name}/src/${name}/definitions.py`]: source,
  });
  const shop = project(
    {
      "dg.toml": '[workspace]\nprojects = [{ path = "ingest" }, { path = "report" }]',
      ".env": "TEAM=everyone\nREGION=north",
      "dagster.yaml": "telemetry:\n  enabled: false\n",
      "ingest/.env": "TEAM=sales",
      ...member("ingest", ingest),
      ...member("report", report),
    },
    { env: { DAGSTER_HOME: "" } },
  );
  linkEnvironment(shop, "ingest/.venv", "current");
  linkEnvironment(shop, "report/.venv", "dagster-1.9");

  expect(await materialize(shop, "ingest", "orders")).toMatch(/1\.13\.\d+ for sales in north/);
  expect(await materialize(shop, "report", "total")).toMatch(/Dagster 1\.9\.\d+ sums to 6/);
  // Each project has a runner of its own, which leaves soon after its command.
  await expect.poll(() => shop.processes()).toEqual([]);
});
