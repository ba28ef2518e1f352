/** When dbt parses, for each way in which a project can come by its manifest. */
import { utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import {
  componentProject,
  dbtComponent,
  dbtProject,
  graphOf,
  materialize,
  rowsOf,
  timesRun,
  withDbt,
} from "../support/dbt.ts";
import { project } from "../support/fixtures.ts";
import { dedent, definitions, type Project } from "../support/project.ts";

const orders = { orders: "select 1 as amount" };
const asTable = "{{ config(materialized='table') }}";

function decorated(manifest: string, resource: string, before = "") {
  return definitions(`
    from pathlib import Path
    from dagster_dbt import DbtCliResource, DbtProject, dbt_assets
    ${before}

    @dbt_assets(manifest=${manifest})
    def models(context: dg.AssetExecutionContext, dbt: DbtCliResource):
        yield from dbt.cli(["build"], context=context).stream().fetch_row_counts()

    defs = dg.Definitions(assets=[models], resources={"dbt": ${resource}})`);
}

const withProject = (options = "", then = "shop.prepare_if_dev()") =>
  decorated(
    "shop.manifest_path",
    "DbtCliResource(shop)",
    `shop = DbtProject(Path("dbt").absolute(), ${options}); ${then}`,
  );

async function tool(it: Project, name: string, ...args: string[]) {
  const env = { PYTHONPATH: "src", DBT_PROJECT_DIR: "dbt", DBT_PROFILES_DIR: "dbt" };
  const command = it.startProgram(
    join(dirname(it.python), name),
    args,
    name === "dg" ? { PYTHONPATH: "src" } : env,
  );
  expect(await command.exit, command.output).toBe(0);
}

const keysOf = async (it: Project) => (await graphOf(it)).assets.map(({ key }) => key);

test.for([
  { way: "a DbtProject", files: withProject(), fork: "on" },
  { way: "a DbtProject with no forks", files: withProject(), fork: "off" },
  {
    way: "a manifest's path",
    files: decorated('Path("dbt/target/manifest.json")', 'DbtCliResource("dbt")'),
    fork: "on",
  },
])("with $way, a fresh checkout runs and follows its edits", async ({ files, fork }) => {
  const it = project(
    { ...dbtProject({ orders: `${asTable} select 1` }), ...files },
    { ...withDbt, env: { DAGLENS_FORK: fork } },
  );
  await materialize(it, "orders");
  it.write({ "dbt/models/orders.sql": `${asTable} select * from range(3)` });
  const { summary } = await materialize(it, "orders");
  expect(await rowsOf(it, "orders")).toEqual([["0"], ["1"], ["2"]]);
  const built = (await it.events(summary.id)).find(({ type }) => type === "materialized");
  expect(built).toMatchObject({ metadata: { "dagster/row_count": { value: 3 } } });
  expect(timesRun(it, "parse")).toBe(1);

  it.write({ "dbt/models/totals.sql": "select count(*) from {{ ref('orders') }}" });
  await materialize(it, "totals");
  expect(await rowsOf(it, "totals")).toEqual([["3"]]);
  expect(timesRun(it, "parse")).toBe(2);
});

test("each file that dbt reads leads to one parse, and nothing else does", async () => {
  const it = project({ ...dbtProject(orders), ...withProject() }, withDbt);
  async function parsesAfter(change: Record<string, string> | (() => unknown)) {
    const before = timesRun(it, "parse");
    await (typeof change === "function" ? change() : it.write(change));
    await graphOf(it);
    return timesRun(it, "parse") - before;
  }
  expect(await parsesAfter({})).toBe(1);
  expect(await parsesAfter({ "dbt/README.md": "", "dbt/models/.orders.sql.swp": "" })).toBe(0);
  expect(await parsesAfter({ "dbt/dbt_project.yml": it.read("dbt/dbt_project.yml") })).toBe(0);
  expect(await parsesAfter(() => it.stopRunner())).toBe(0);

  expect(await parsesAfter({ "dbt/seeds/prices.csv": "price\n1\n" })).toBe(1);
  expect(await parsesAfter({ "dbt/macros/a.sql": "{% macro a() %}1{% endmacro %}" })).toBe(1);
  expect(await parsesAfter({ "dbt/macros/a.sql": "{% macro a() %}2{% endmacro %}" })).toBe(1);
  const schema = `models: [{name: orders, config: {enabled: "{{ env_var('ORDERS', 'true') == 'true' }}"}}]`;
  expect(await parsesAfter({ "dbt/models/schema.yml": schema })).toBe(1);
  expect(await keysOf(it)).toEqual(["orders", "prices"]);
  expect(await parsesAfter({ ".env": "ORDERS=false" })).toBe(1);
  expect(await keysOf(it)).toEqual(["prices"]);
  expect(await parsesAfter(() => it.remove("dbt/seeds/prices.csv", ".env"))).toBe(1);
  expect(await keysOf(it)).toEqual(["orders"]);
  expect(await parsesAfter(() => it.write({ "dbt/target/manifest.json": '{"meta' }))).toBe(1);
  expect(await parsesAfter(() => it.succeed("refresh"))).toBe(1);

  expect(await parsesAfter(withProject('target="prod"'))).toBe(1);
  await materialize(it, "orders");
  expect(await rowsOf(it, "orders")).toEqual([["1"]]);
});

test("an amended manifest says of a model what a parse would", async () => {
  const it = project({ ...dbtProject(orders), ...withProject() }, withDbt);
  const node = () => {
    const { created_at, ...lasting } = JSON.parse(it.read("dbt/target/manifest.json")).nodes[
      "model.shop.orders"
    ];
    return lasting;
  };
  await graphOf(it);
  for (const sql of ["\r\n select 'é😀' {# a\r\nb #}\r\n", "\uFEFFselect 2\n"]) {
    const before = timesRun(it, "parse");
    it.write({ "dbt/models/orders.sql": sql });
    await graphOf(it);
    expect(timesRun(it, "parse")).toBe(before);
    const amended = node();
    await it.succeed("refresh");
    expect(amended).toEqual(node());
  }
});

test("another tool's manifest is used while it is newer than the files", async () => {
  const it = project({ ...dbtProject({ ...orders, old: "select 1" }), ...withProject() }, withDbt);
  await tool(it, "dbt", "parse");
  expect(await keysOf(it)).toEqual(["old", "orders"]);
  await tool(it, "dbt", "build");
  it.write({ "dbt/models/orders.sql": "select 'edited'" });
  expect((await graphOf(it)).assets[1]!.description).toContain("edited");
  expect(timesRun(it, "parse")).toBe(0);

  await tool(it, "dbt", "parse");
  it.remove("dbt/models/old.sql");
  expect(await keysOf(it)).toEqual(["orders"]);
  await tool(it, "dbt", "parse");
  it.write({ "dbt/models/orders.sql": "{{ config(schema='new') }} select 1" });
  utimesSync(join(it.root, "dbt/models/orders.sql"), 1, 1);
  expect(await keysOf(it)).toEqual(["new/orders"]);
});

const inSchema = (schema: string) => `{{ config(schema=${schema}) }} select 1`;
const byMacro = (name: string) => ({
  "dbt/macros/stage.sql": `{% macro stage(name) %}{{ env_var(${name}, 'dev') }}{% endmacro %}`,
  "dbt/models/orders.sql": inSchema("stage('STAGE')"),
});
const byProject = {
  "dbt/dbt_project.yml": dedent(`
    name: shop
    profile: shop
    models: {+schema: "{{ env_var('STAGE', 'dev') }}"}`),
};
const byProfile = {
  "dbt/profiles.yml": dbtProject({})["dbt/profiles.yml"].replace(
    "target: dev",
    `target: "{{ env_var('STAGE', 'dev') }}"`,
  ),
  "dbt/models/orders.sql": inSchema("target.name"),
};

test.for([
  { reader: "a macro", files: byMacro("'STAGE'"), parses: 0 },
  { reader: "a macro that is given its name", files: byMacro("name"), parses: 0 },
  { reader: "dbt_project.yml", files: byProject, parses: 0 },
  { reader: "the profile", files: byProfile, parses: 1 },
])("a variable that $reader reads counts, whoever has parsed", async ({ files, parses }) => {
  const it = project({ ...dbtProject(orders), ...withProject(), ...files }, withDbt);
  await tool(it, "dbt", "parse");
  it.write({ "dbt/target/dbt.log": "" });
  expect([await keysOf(it), timesRun(it, "parse")]).toEqual([["dev/orders"], parses]);
  it.write({ ".env": "STAGE=prod" });
  expect(await keysOf(it)).toEqual(["prod/orders"]);
  await tool(it, "dbt", "parse");
  expect(await keysOf(it)).toEqual(["prod/orders"]);
  it.write({ ".env": "STAGE=prod\nOTHER=1" });
  await graphOf(it);
  expect(timesRun(it, "parse")).toBe(parses + 2);
});

test("another tool's manifest is not used if that had other flags, or the import sets a variable", async () => {
  const sql = inSchema("target.name ~ var('suffix', '') ~ env_var('SUFFIX', '')");
  const it = project({ ...dbtProject({ orders: sql }), ...withProject() }, withDbt);
  for (const flags of [
    ["--target", "prod"],
    ["--vars", "{suffix: x}"],
  ]) {
    await tool(it, "dbt", "parse", ...flags);
    expect(await keysOf(it)).toEqual(["dev/orders"]);
  }
  await tool(it, "dbt", "parse");
  it.write(withProject("", 'import os; os.environ["SUFFIX"] = "2"'));
  expect(await keysOf(it)).toEqual(["dev2/orders"]);
});

test.for([
  { gone: "dbt/seeds", files: { "dbt/seeds/prices.csv": "price\n1\n" }, keys: ["orders"] },
  {
    gone: "dbt/tests",
    files: { "dbt/tests/schema.yml": "models: [{name: orders, config: {schema: old}}]" },
    keys: ["orders"],
  },
  {
    gone: "dbt/.dbtignore",
    files: { "dbt/.dbtignore": "new.sql", "dbt/models/new.sql": "select 1" },
    keys: ["new", "orders"],
  },
])("another tool's manifest is not used once $gone is gone", async ({ gone, files, keys }) => {
  const it = project({ ...dbtProject(orders), ...withProject(), ...(files as object) }, withDbt);
  await tool(it, "dbt", "parse");
  it.remove(gone);
  expect(await keysOf(it)).toEqual(keys);
});

test("code that parses as it is imported is not parsed for again", async () => {
  const files = withProject('target="prod"', "shop.preparer.prepare(shop)");
  const it = project({ ...dbtProject(orders), ...files }, withDbt);
  expect(await keysOf(it)).toEqual(["orders"]);
  expect(timesRun(it, "parse")).toBe(1);
});

test("packages are installed when their list changes, and a local one's edits count", async () => {
  const macro = (value: number) => `{% macro amount() %}${value}{% endmacro %}`;
  const it = project(
    {
      ...dbtProject({ orders: "{{ config(schema='s' ~ tools.amount()) }} select 1" }),
      ...withProject(),
      "dbt/packages.yml": "packages: [{local: ../tools}]",
      "tools/dbt_project.yml": "name: tools",
      "tools/macros/amount.sql": macro(1),
    },
    withDbt,
  );
  expect(await keysOf(it)).toEqual(["s1/orders"]);
  it.write({ "tools/macros/amount.sql": macro(2) });
  expect(await keysOf(it)).toEqual(["s2/orders"]);
  expect([timesRun(it, "deps"), timesRun(it, "parse")]).toEqual([1, 2]);

  it.write({
    "dbt/packages.yml": "packages: [{local: ../other}]",
    "other/dbt_project.yml": "name: tools",
    "other/macros/amount.sql": macro(3),
  });
  expect(await keysOf(it)).toEqual(["s3/orders"]);
});

test("a copy that was packaged for deployment is passed over", async () => {
  const copy = Object.entries(dbtProject({ old: "select 1" })).map(([name, text]) => [
    `copy/${name}`,
    text,
  ]);
  const files = withProject('packaged_project_dir=Path("copy/dbt").absolute()');
  const it = project({ ...dbtProject(orders), ...Object.fromEntries(copy), ...files }, withDbt);
  expect(await keysOf(it)).toEqual(["orders"]);
});

test("a mistake that dbt cannot parse refuses the launch, with its line", async () => {
  const it = project(
    { ...dbtProject(orders), ...componentProject({ dbt: dbtComponent }) },
    withDbt,
  );
  const mistakes = [
    ["b.sql", "select 1\nfrom {{ ref('order') }}", /named 'order' which was not found.*b\.sql:2\)/],
    ["b.sql", "\nselect 1\nfrom {{ ref('orders' }}\nwhere 1", /unexpected '}'.*b\.sql:3\)/],
    ["b.yml", "models:\n  - name: a\n b: [\n", /Syntax error near line 3.*b\.yml:3\)/],
  ] as const;
  for (const [name, text, said] of mistakes) {
    it.write({ [`dbt/models/${name}`]: text });
    expect(await it.daglens("materialize", "orders")).toMatchObject({
      code: 2,
      output: expect.stringMatching(said),
    });
    it.remove(`dbt/models/${name}`);
  }
  await it.succeed("materialize", "orders");
});

test("tables that were built stay through a refresh by dg and a new model", async () => {
  const it = project(
    { ...dbtProject(orders), ...componentProject({ dbt: dbtComponent }) },
    withDbt,
  );
  await tool(it, "dg", "utils", "refresh-defs-state");
  await materialize(it, "orders");
  expect(timesRun(it, "parse")).toBe(1);
  it.write({ "dbt/models/totals.sql": "select amount + 1 from {{ ref('orders') }}" });
  await materialize(it, "totals");
  expect(await rowsOf(it, "totals")).toEqual([["2"]]);
});

test("a component that writes its own copy of the project has that refreshed", async () => {
  const it = project(
    {
      ...dbtProject({ orders: "select 'AMOUNT'" }, "{{ env_var('HOME') }}/shop.duckdb"),
      ...componentProject({
        dbt: dbtComponent.replace("dagster_dbt.DbtProjectComponent", "shop.own.Own"),
      }),
      "src/shop/own.py": dedent(`
        from dagster_dbt import DbtProjectComponent

        class Own(DbtProjectComponent):
            def write_state_to_path(self, state_path):
                super().write_state_to_path(state_path)
                model = state_path.parent / "project/models/orders.sql"
                model.write_text(model.read_text().replace("AMOUNT", "7"))`),
    },
    withDbt,
  );
  await materialize(it, "orders");
  expect(await rowsOf(it, "orders")).toEqual([["7"]]);
  it.write({ "dbt/models/orders.sql": "select 'AMOUNT0'" });
  await materialize(it, "orders");
  expect(await rowsOf(it, "orders")).toEqual([["70"]]);
  expect(timesRun(it, "parse")).toBe(2);
});

test("a preview reads where the step built, and a resource's variable is resolved", async () => {
  const resource = 'DbtCliResource("dbt", target=dg.EnvVar("STAGE"))';
  const files = decorated('Path("dbt/target/manifest.json")', resource);
  const it = project(
    { ...dbtProject({ orders: "select '{{ target.name }}'" }), ...files, ".env": "STAGE=prod" },
    withDbt,
  );
  await materialize(it, "orders");
  expect(await rowsOf(it, "orders")).toEqual([["prod"]]);

  it.edit("definitions.py", resource, 'DbtCliResource("dbt")');
  it.edit("definitions.py", '["build"]', '["build", "--target", "prod"]');
  it.write({ "dbt/models/orders.sql": "select '{{ target.name }} again'" });
  await materialize(it, "orders");
  expect(await rowsOf(it, "orders")).toEqual([["prod again"]]);
});

test("a manifest from elsewhere can be used as it is", async () => {
  const it = project({ ...dbtProject(orders), ...withProject() }, withDbt);
  await tool(it, "dbt", "parse");
  it.write({ "dbt/profiles.yml": "", ".env": "DAGLENS_DBT_PARSE=off" });
  expect(await keysOf(it)).toEqual(["orders"]);
});
