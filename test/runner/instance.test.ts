/** The Dagster instance is shared with other runners and other tools. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { root as checkout } from "../../scripts/setup/checkout.ts";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

test("several workers can open a new instance at the same moment", async () => {
  const failures = await project({}).script(
    `
    import os, sys, tempfile
    sys.path.insert(0, sys.argv[1])
    from daglens_worker import current
    home = tempfile.mkdtemp(dir="..")
    for _ in range(4):
        if os.fork() == 0:
            current.open_instance(os.path.abspath(home), "")
            os._exit(0)
    print([os.wait()[1] for _ in range(4)])`,
    join(checkout, "dist", "worker"),
  );
  expect(failures).toBe("[0, 0, 0, 0]");
});

test("an idle runner keeps only Python, the import and its reaper, and still runs and hears of other tools", async () => {
  const idle = project(definitions(`@dg.asset\ndef orders(): ...`));
  const { calls } = await idle.runner();
  await idle.run("orders");
  await expect.poll(() => idle.processes()).toHaveLength(4);

  await idle.script(`
    import dagster as dg
    dg.DagsterInstance.get().report_runless_asset_event(dg.AssetMaterialization("elsewhere"))`);
  const known = async () => (await calls.assetStatuses()).map(({ key }) => key);
  await expect.poll(known).toContain("elsewhere");
  expect((await idle.run("orders")).summary.state).toBe("succeeded");
});
