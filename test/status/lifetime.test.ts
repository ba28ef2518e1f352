import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { options, shop, unpack } from "../released/stores.ts";
import { project } from "../support/fixtures.ts";
import type { Project } from "../support/project.ts";
import { reasons } from "./reasons.ts";

function analysers(it: Project) {
  return it.processes().filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("code-keys.js");
    } catch {
      return false;
    }
  });
}

async function endRunner(it: Project, signal: NodeJS.Signals) {
  const { pid, closed } = await it.runner();
  process.kill(pid, signal);
  await closed;
  await expect.poll(() => analysers(it)).toEqual([]);
}

test("a killed runner's result is fresh only if its files are as old as the run", async () => {
  const asset = (name: string) => `import dagster as dg\n@dg.asset\ndef ${name}(): return 1\n`;
  const it = project({
    "kept.py": asset("kept"),
    "edited.py": asset("edited"),
    "definitions.py": `import dagster as dg
from kept import kept
from edited import edited
@dg.asset(deps=[kept, edited])
def fatal():
    import os, signal
    os.kill(int(open("runner.pid").read()), signal.SIGKILL)
defs = dg.Definitions(assets=[kept, edited, fatal])
`,
  });
  const { pid, closed, calls } = await it.runner();
  it.write({ "runner.pid": String(pid) });
  await calls.load(it.site);
  await it.tryLaunch("*").catch(() => undefined);
  await closed;
  it.edit("edited.py", "return 1", "return 2");
  // On a busy machine the key may have been recorded in time, and the function is then named.
  const expected = { edited: expect.stringMatching(/^edited.py(: edited)? was edited$/) };
  expect(await reasons(it)).toEqual(expected);
  expect(analysers(it)).toHaveLength(1);

  // A new runner finds the keys on the disk, until a file changes or appears.
  await endRunner(it, "SIGTERM");
  expect(await reasons(it)).toEqual(expected);
  expect(analysers(it)).toEqual([]);
  it.write({ "kept/__init__.py": asset("kept").replace("1", "5") });
  expect(await reasons(it)).toHaveProperty("kept");
});

test("an upgrade marks only what was already edited, and later edits count", async () => {
  const it = project(shop, options);
  unpack(it, 1);
  it.edit("definitions.py", '{"rows": 1}', '{"rows": 2}');
  await (await it.runner()).calls.matrix({ location: it.location });
  expect(await reasons(it)).toEqual({ sales: "definitions.py was edited" });
  it.edit("definitions.py", '"tea": 3', '"tea": 4');
  expect(await reasons(it)).toMatchObject({ prices: "definitions.py: prices was edited" });
  it.edit("definitions.py", '"tea": 4', '"tea": 3');
  expect(await reasons(it)).not.toHaveProperty("prices");
});
