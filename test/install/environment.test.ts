/** The editor's offer to install Dagster, with the real pip and the real uv. */
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { install, planInstallation } from "../../app/python/installation.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { project } from "../support/fixtures.ts";
import { installerEnvironment } from "./stand-in-index.ts";

function place({ uv = false, files = {} } = {}) {
  const it = project(files);
  const env = installerEnvironment(join(it.scratch, "index"), { uv });
  return { it, root: it.root, env, folder: join(it.root, ".venv") };
}

const quiet = { signal: new AbortController().signal, report() {} };
const failure = (cause: RegExp) => ({
  problem: { code: "installation-failed", facts: { cause: expect.stringMatching(cause) } },
});

test("uv makes the environment where it is installed, and its failure is told", async () => {
  const { it, folder, ...at } = place({ uv: true });
  const hopeless = valueOf(planInstallation(at, ["dagster>=2"]));
  expect(await install(hopeless, quiet)).toMatchObject(failure(/dagster>=2/));
  expect(existsSync(folder)).toBe(false);

  const python = valueOf(await install(valueOf(planInstallation(at, ["dagster"])), quiet));
  expect(it.read(".venv/pyvenv.cfg")).toMatch(/^uv = /m);
  const found = "import importlib.util as u; print(u.find_spec('dagster').name)";
  expect(execFileSync(python, ["-c", found]).toString()).toBe("dagster\n");
});

test("an environment that was there is used, even without pip, and outlives a failure", async () => {
  const { it, folder, ...at } = place();
  await it.runPython("-m", "venv", "--without-pip", folder);
  it.write({ ".venv/mine.txt": "kept" });
  const hopeless = valueOf(planInstallation(at, ["dagster>=2"]));
  expect(await install(hopeless, quiet)).toMatchObject(failure(/No matching distribution/));
  expect(it.read(".venv/mine.txt")).toBe("kept");
});

test("an environment that appears while the question is open is left alone", async () => {
  const { it, folder, ...at } = place();
  const hopeless = valueOf(planInstallation(at, ["dagster>=2"]));
  it.write({ ".venv/mine.txt": "kept" });
  expect(await install(hopeless, quiet)).toMatchObject({
    problem: { code: "environment-appeared" },
  });
  expect(existsSync(join(folder, "mine.txt"))).toBe(true);
});

test("canceling leaves no half-made environment", async () => {
  const { it, folder, ...at } = place({ uv: true });
  const stop = new AbortController();
  const report = () => existsSync(folder) && stop.abort();
  const plan = valueOf(planInstallation(at, ["dagster"]));
  expect(await install(plan, { signal: stop.signal, report })).toMatchObject({ ok: false });
  expect(existsSync(folder)).toBe(false);
});

test("a .venv that is something else, or a machine with no Python, is refused", () => {
  const { it, root, env } = place({ files: { ".venv": "a note" } });
  expect(planInstallation({ root, env }, [])).toMatchObject({
    problem: { code: "broken-environment" },
  });
  it.remove(".venv");
  expect(planInstallation({ root, env: { PATH: root } }, [])).toMatchObject({
    problem: { code: "no-base-python" },
  });
});
