/**
 * Lets pip and uv install "dagster" in a second, with no network: the only package on offer is one
 * that points at the real Dagster of the test environment.
 */
import { execFileSync } from "node:child_process";
import { globSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { testPython } from "../../scripts/setup/python.ts";

/** Fills `folder`, and returns the variables under which an installer sees nothing else. */
export function installerEnvironment(folder: string, { uv = false } = {}) {
  const [wheels, programs] = [join(folder, "wheels"), join(folder, "bin")];
  mkdirSync(wheels, { recursive: true });
  writeWheel(join(wheels, "dagster-1.99-py3-none-any.whl"));

  // The test environment's own Python has no Dagster, and nothing else on PATH may be uv.
  mkdirSync(programs);
  const base = execFileSync(testPython(), ["-c", "import sys; print(sys._base_executable)"]);
  symlinkSync(base.toString().trim(), join(programs, "python3"));
  if (uv) symlinkSync(join(testPython("uv"), "..", "uv"), join(programs, "uv"));

  const settings = join(folder, "uv.toml");
  writeFileSync(settings, `no-index = true\nfind-links = [${JSON.stringify(wheels)}]\n`);
  return {
    PATH: programs,
    PIP_NO_INDEX: "1",
    // pip would split a path at its spaces.
    PIP_FIND_LINKS: pathToFileURL(wheels).href,
    UV_CONFIG_FILE: settings,
    UV_OFFLINE: "1",
    UV_CACHE_DIR: join(folder, "cache"),
  };
}

function writeWheel(path: string) {
  const [packages] = globSync(join(testPython(), "..", "..", "lib", "*", "site-packages"));
  const files = {
    "dagster.pth": `${packages}\n`,
    "dagster-1.99.dist-info/METADATA": "Metadata-Version: 2.1\nName: dagster\nVersion: 1.99\n",
    "dagster-1.99.dist-info/WHEEL":
      "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "dagster-1.99.dist-info/RECORD": "dagster.pth,,\n",
  };
  const zip = `import json, sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w") as wheel:
    for name, text in json.loads(sys.argv[2]).items(): wheel.writestr(name, text)`;
  execFileSync(testPython(), ["-c", zip, path, JSON.stringify(files)]);
}
