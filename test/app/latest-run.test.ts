/** A job's graph shows that job's newest run, and no other that has the same name. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { latestRunOfJob } from "../../app/runs/latest.ts";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

const code = definitions(`
  @dg.op
  def load(): ...
  @dg.job
  def nightly():
      load()
  @dg.multi_asset(specs=[dg.AssetSpec("nightly")])
  def namesake(): ...
  defs = dg.Definitions([namesake], jobs=[nightly])`);

test("an asset's run and another location's job are passed over", async () => {
  const it = project({ ...code, "other.py": code["definitions.py"] });
  const { calls } = await it.runner();
  const latest = async () => (await latestRunOfJob(calls, it.location, "nightly"))?.summary.id;
  const selection = { kind: "job", name: "nightly" } as const;
  const target = { kind: "file", path: join(it.root, "other.py") } as const;
  expect(await latest()).toBeUndefined();

  await it.run({ selection });
  const second = await it.run({ selection });
  const others = [
    await it.run("nightly"),
    await it.run({ selection, location: { ...it.location, name: "other", target } }),
  ];
  expect(others.map(({ summary }) => summary.title)).toEqual(["nightly", "nightly"]);
  expect(await latest()).toBe(second.summary.id);
});
