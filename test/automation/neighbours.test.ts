/** Conditions whose parents, children and checks are in another code location. */
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { project as newProject } from "../support/fixtures.ts";
import { dedent } from "../support/project.ts";

const head = `import os, time
import dagster as dg
When = dg.AutomationCondition
regions = dg.StaticPartitionsDefinition(["east", "west"])
def note(line):
    with open(os.environ["NOTES"], "a") as out:
        out.write(f"{line}\\n")
def sensor():
    return dg.AutomationConditionSensorDefinition("conditions", target="*", minimum_interval_seconds=1)
`;

const upstream = dedent(`
  @dg.asset(partitions_def=regions)
  def orders(context):
      while context.partition_key == "west" and os.path.exists(os.environ["NOTES"] + ".hold"):
          time.sleep(0.05)
      note(f"orders {context.partition_key}")

  @dg.asset_check(asset=orders)
  def positive(): return dg.AssetCheckResult(passed=True)

  @dg.asset(automation_condition=When.any_downstream_conditions())
  def rates(): ...

  defs = dg.Definitions(assets=[orders, rates], asset_checks=[positive])`);

const downstream = dedent(`
  @dg.asset(deps=["orders"], partitions_def=regions, automation_condition=When.eager())
  def sales(context): note(f"sales {context.partition_key}")

  @dg.asset(deps=["orders"], automation_condition=When.any_deps_match(When.any_checks_match(When.check_failed())))
  def alarm(): ...

  @dg.asset(deps=["rates"], automation_condition=When.in_progress().with_label("from afar"))
  def prices(): ...

  defs = dg.Definitions(assets=[sales, alarm, prices], sensors=[sensor()])`);

const member = (name: string, source: string) => ({
  [`${name}/pyproject.toml`]: `[tool.dg]\ndirectory_type = "project"\n[tool.dg.project]\nroot_module = "${name}"`,
  [`${name}/src/${name}/__init__.py`]: "",
  [`${name}/src/${name}/definitions.py`]: head + source,
});

const layouts = {
  "workspace.yaml": {
    "workspace.yaml": `load_from:
- python_file: {relative_path: shop.py, location_name: shop}
- python_file: {relative_path: reports.py, location_name: reports}`,
    "shop.py": head + upstream,
    "reports.py": head + downstream,
  },
  "a dg workspace": {
    "dg.toml": `directory_type = "workspace"
[[workspace.projects]]\npath = "shop"\n[[workspace.projects]]\npath = "reports"`,
    ...member("shop", upstream),
    ...member("reports", downstream),
  },
};

test.for([
  ["workspace.yaml", "dagster-1.9"],
  ["a dg workspace", "current"],
] as const)(
  "in %s on %s, a child follows just the partition of its parent",
  async ([layout, environment]) => {
    const project = newProject(layouts[layout], { environment });
    project.env.NOTES = join(project.root, "out.txt");
    const said = async (...words: string[]) => (await project.daglens(...words)).output;
    const why = (asset: string) => said("why", asset);
    // The other location has never been loaded.
    expect(await why("alarm")).toContain("orders:positive");
    expect(await why("rates")).toContain("prices");

    const serve = project.start(["serve"]);
    onTestFinished(() => void serve.child.kill());
    await expect.poll(() => serve.output).toContain("ready");
    await project.succeed("sensor", "start", "conditions");
    await expect.poll(() => said("sensor", "ticks", "conditions")).toContain("skipped");
    await project.succeed("materialize", "orders", "--partition", "east");
    await expect.poll(() => project.notes()).toEqual(["orders east", "sales east"]);

    project.write({ "out.txt.hold": "" });
    const backfill = project.succeed("backfill", "orders", "--all", "--parallel", "1");
    await expect.poll(() => project.notes()).toHaveLength(4);
    expect(await why("sales")).toMatch(/^sales west waits for/);
    project.remove("out.txt.hold");
    await backfill;
    await expect
      .poll(() => project.notes().slice(2))
      .toEqual(["orders east", "sales east", "orders west", "sales west"]);

    project.edit(
      layout === "workspace.yaml" ? "shop.py" : "shop/src/shop/definitions.py",
      "defs =",
      "1 / 0\ndefs =",
    );
    expect(await why("alarm")).toMatch(/^(?=.*shop: .*ZeroDivisionError)(?=.*orders:positive)/s);
  },
);
