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

test("a run's file of events is not replaced by another process that was also making it", async () => {
  const kept = await project({}).script(
    `
    import os, pathlib, sys, tempfile, time
    sys.path.insert(0, sys.argv[1])
    from dagster._core.storage.event_log import SqliteEventLogStorage
    from daglens_worker.shared.patches.lasting_connections import connect_to_shard
    storage = SqliteEventLogStorage(tempfile.mkdtemp(dir=".."))
    heard, tell = os.pipe()
    if os.fork() == 0:
        replace = pathlib.Path.replace
        def late(draft, file):
            os.write(tell, b"!")
            time.sleep(1)
            replace(draft, file)
        pathlib.Path.replace = late
        with connect_to_shard(storage, "run"):
            os._exit(0)
    os.read(heard, 1)
    with connect_to_shard(storage, "run"):
        first = os.stat(storage.path_for_shard("run")).st_ino
    os.wait()
    print(os.stat(storage.path_for_shard("run")).st_ino == first)`,
    join(checkout, "dist", "worker"),
  );
  expect(kept).toBe("True");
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
