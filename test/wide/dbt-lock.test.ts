/** dbt is a program of its own, and waits for DuckDB's lock all the same. */
import { expect, test } from "vitest";
import { dbtProject, withDbt } from "../support/dbt.ts";
import { project } from "../support/fixtures.ts";
import { definitions, states } from "../support/project.ts";

const files = {
  ...dbtProject({ orders: "select 1 as amount" }),
  ...definitions(`
    import subprocess, time
    from pathlib import Path
    import duckdb
    from dagster_dbt import DbtCliResource

    def until(file):
        while not Path(file).exists():
            time.sleep(0.05)

    @dg.asset
    def holder():
        with duckdb.connect("dbt/shop.duckdb"):
            Path("held").touch()
            until("release")

    @dg.asset
    def by_resource():
        until("held")
        DbtCliResource("dbt").cli(["build"]).wait()

    @dg.asset
    def by_shell():
        until("held")
        subprocess.run("cd dbt && dbt build", shell=True, check=True)

    @dg.asset
    def against_itself():
        with duckdb.connect("dbt/shop.duckdb"):
            DbtCliResource("dbt").cli(["build"]).wait()`),
};
const config = { execution: { config: { multiprocess: { max_concurrent: 3 } } } };

test.for(["on", "off"])("dbt waits for another step's lock, with forks %s", async (fork) => {
  const it = project(
    {
      ...files,
      "site/sitecustomize.py": "import sys\nprint('customized', sys.argv[0], file=sys.stderr)",
    },
    { ...withDbt, env: { DAGLENS_FORK: fork } },
  );
  it.write({ ".env": `PYTHONPATH=${it.root}/site` });
  const selection = { kind: "query", query: "key:holder or key:by_*" } as const;
  const run = await it.launch({ selection, config });
  const stepsSaying = async (text: string) =>
    (await it.events(run))
      .filter((event) => event.type === "printed" && event.text.includes(text))
      .map(({ step }) => step)
      .sort();
  await expect
    .poll(() => stepsSaying("dbt is waiting for the lock"))
    .toEqual(["by_resource", "by_shell"]);
  it.write({ release: "" });
  expect(states(await it.ended(run))).toEqual({
    holder: "succeeded",
    by_resource: "succeeded",
    by_shell: "succeeded",
  });
  expect(await stepsSaying("customized")).toEqual(
    expect.arrayContaining(["by_resource", "by_shell"]),
  );
});

test("dbt does not wait for its own step, which would be for ever", async () => {
  const { steps } = await project(files, withDbt).run("against_itself");
  expect(steps[0]!.error).toMatchObject({
    type: "dbt",
    message: expect.stringContaining("Could not set lock"),
  });
});
