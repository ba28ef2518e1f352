import { expect, test } from "vitest";
import { assetKey } from "../../../common/model/asset-key.ts";
import { checkId, packCodeKeys, unpackCodeKeys } from "../../../common/model/code-key.ts";
import { memoryFiles } from "../../../common/project/testing/memory-files.ts";
import { pythonParser, tools } from "../../open.ts";
import { checkEdits, keysOf, projectOf } from "../../testing/code-keys.ts";
import { dbtFiles } from "../../testing/dbt.ts";
import { Workspace } from "../workspace.ts";

test("naming an upstream asset does not take its code, and calling it does", () =>
  checkEdits(
    {
      "defs.py": `
        @dg.asset
        def a(): return 11
        both = [a]
        @dg.asset(deps=[a, *both], ins={"x": dg.AssetIn(a.key)})
        def b(x): return x
        @dg.asset
        def c(): return a()`,
    },
    ["11", "0", "a c"],
  ));

test("a factory's asset has its own arguments", () =>
  checkEdits(
    {
      "defs.py": `
        import yaml
        from pathlib import Path
        HERE = Path(__file__).parent
        def double(x): return x * 22
        def make(name, size, change=None):
            @dg.asset(name=name)
            def made(): return size + 11, change, (HERE / f"{name}.sql").read_text()
            return made
        TABLES = yaml.safe_load((HERE / "tables.yaml").read_text())
        defs = dg.Definitions(assets=[
            make("a", 33, double),
            make("b", 44, change=lambda x: x + 55),
            *[make(**table) for table in TABLES],
        ])`,
      "tables.yaml": "- {name: c, size: 66}\n- {name: d, size: 77}",
      "a.sql": "select 88",
      "c.sql": "select 99",
    },
    ["11", "0", "a b c d"],
    ["22", "0", "a"],
    ["33", "0", "a"],
    ["44", "0", "b"],
    ["55", "0", "b"],
    ["66", "0", "c"],
    ["88", "0", "a"],
    ["99", "0", "c"],
  ));

test("a factory whose arguments are not known takes its whole statement", () =>
  checkEdits(
    {
      "defs.py": `
        import numpy
        def make(name, size):
            @dg.asset(name=name)
            def made(): return size
            return made
        SIZE = 11
        a = make("a", numpy.zeros(SIZE))
        b = make("b", numpy.zeros(22))
        for name in ["c"]:
            @dg.asset(name=name)
            def looped(size=33): return size`,
    },
    ["11", "0", "a"],
    ["22", "0", "b"],
    ["33", "0", "c"],
  ));

test("a graph's ops, partitions and later metadata", () =>
  checkEdits(
    {
      "defs.py": `
        days = dg.DailyPartitionsDefinition(start_date="2025-01-11")
        @dg.op(required_resource_keys={"api"})
        def fetch(): return 22
        @dg.graph_asset
        def a(): return fetch()
        @dg.asset(partitions_def=days)
        def b(): pass
        @dg.asset
        def c(): pass
        tagged = c.map_asset_specs(lambda spec: spec.merge_attributes(metadata={"n": 44}))
        defs = dg.Definitions(assets=[a, b, tagged], resources={"api": 33})`,
    },
    ["11", "12", "b"],
    ["22", "0", "a"],
    ["33", "0", "a"],
    ["44", "0", "c"],
  ));

const withResources = {
  "defs.py": `
    import os
    class Login(dg.ConfigurableResource):
        user: str
        def token(self): return 11
    class Api(dg.ConfigurableResource):
        login: Login
        pages: int
    @dg.resource(required_resource_keys={"api"})
    def older(context): return 22
    class Files(dg.ConfigurableIOManager):
        def load_input(self, context): return 33
    class Plain(dg.ConfigurableIOManager):
        def load_input(self, context): return 44
    login = Login(user="55")
    @dg.asset
    def a(api: Api) -> None: pass
    @dg.asset(required_resource_keys={"old"})
    def b(context) -> None: pass
    @dg.asset(io_manager_key="files")
    def c(): return 0
    @dg.asset
    def d(c): return c
    @dg.asset(deps=[c])
    def e(): return os.getenv("X")
    defs = dg.Definitions(assets=[a, b, c, d, e], resources={
        "api": Api(login=login, pages=66),
        "old": older.configured({"n": 77}),
        "files": Files(),
        "io_manager": Plain(),
        "idle": Login(user="88"),
    })`,
};

test("resources and IO managers, each with its own settings", async () => {
  const reasons = await checkEdits(
    withResources,
    ["66", "0", "a b"],
    ["11", "0", "a b"],
    ["22", "0", "b"],
    ["33", "0", "c d"],
    ["44", "0", "d e"],
    ["55", "0", "a b"],
    ["77", "0", "b"],
    ["88", "0", ""],
    ['"io_manager": Plain(),', "", "d e"],
  );
  expect(reasons[0]).toEqual(["defs.py: the resource api was edited"]);
});

test("resources that are chosen, or made by a function", () =>
  checkEdits(
    {
      "defs.py": `
        import os
        from lib import Db
        TABLES = {"dev": {"db": Db(11)}, "prod": {"db": Db(22)}}
        def more(size): return {"cache": Db(size)}
        @dg.asset
        def a(db: dg.ResourceParam[Db]): pass
        @dg.asset
        def b(cache: dg.ResourceParam[Db]): pass
        @dg.asset
        def c(): pass
        defs = dg.Definitions(assets=[a, b, c], resources={**TABLES[os.getenv("ENV", "dev")], **more(33)})`,
    },
    ["11", "0", "a b"],
    ["22", "0", "a b"],
    ['"ENV", "dev"', '"ENV", "prod"', "a b"],
    ["33", "0", "b"],
  ));

test("files that are read", async () => {
  const reasons = await checkEdits(
    {
      "defs.py": `
        import os, duckdb, jinja2, subprocess, pandas as pd
        from pathlib import Path
        SQL = Path(__file__).with_name("sql")
        def query(name): return (SQL / f"{name}.sql").read_text()
        def run(name): return duckdb.sql(query(name))
        @dg.asset
        def exact(): return open(os.path.join(os.path.dirname(__file__), "sql", "one.sql")).read()
        @dg.asset
        def helped(): return run("two")
        @dg.asset
        def partly(context): return query(context.partition_key)
        @dg.asset
        def globbed(): return [pd.read_csv(path) for path in Path("data").glob("in_*.csv")]
        @dg.asset
        def in_query(): return duckdb.sql("select * from 'data/rates.csv'")
        @dg.asset
        def templated(): return jinja2.Environment().get_template("page.j2").render()
        @dg.asset
        def script(): subprocess.run(["python", dg.file_relative_path(__file__, "jobs/main.py")])`,
      "sql/one.sql": "select 11",
      "sql/two.sql": "select 22",
      "other/one.sql": "select 33",
      "data/in_a.csv": "44",
      "data/rates.csv": "55",
      "templates/page.j2": "{% include 'head.j2' %}",
      "templates/head.j2": "66",
      "jobs/main.py": "import tool\ntool.go()",
      "jobs/tool.py": "def go(): return 77",
    },
    ["11", "0", "exact partly"],
    ["22", "0", "helped partly"],
    ["33", "0", ""],
    ["44", "0", "globbed"],
    ["55", "0", "in_query"],
    ["66", "0", "templated"],
    ["77", "0", "script"],
  );
  expect(reasons[0]).toEqual(["sql/one.sql was edited"]);
});

test("files that a run writes do not count", () =>
  checkEdits(
    {
      "defs.py": `
        import json, duckdb, pandas as pd
        from pathlib import Path
        def save(name, frame): frame.to_csv(Path("data") / f"{name}.csv")
        class Store(dg.ConfigurableIOManager):
            folder: str
            def path(self, context): return f"{self.folder}/{context.name}.json"
            def handle_output(self, context, value): json.dump(value, open(self.path(context), "w"))
            def load_input(self, context): return json.load(open(self.path(context)))
        @dg.asset
        def a(): save("clean", pd.read_csv("data/raw.csv"))
        @dg.asset
        def b(a): return [pd.read_csv(path) for path in Path("data").iterdir()]
        @dg.asset
        def c(): duckdb.connect("shop.duckdb").sql("copy t to 'out/t.csv'; from 'out/t.csv'")
        @dg.asset
        def d(): return open("scratch/notes.txt").read()
        defs = dg.Definitions(assets=[a, b, c, d], resources={"io_manager": Store(folder="out")})`,
      ".gitignore": "scratch",
      "data/raw.csv": "11",
      "data/clean.csv": "22",
      "out/a.json": "33",
      "out/t.csv": "44",
      "shop.duckdb": "55",
      "scratch/notes.txt": "66",
    },
    ["11", "0", "a b"],
    ...["22", "33", "44", "55", "66"].map((n): [string, string, string] => [n, "0", ""]),
  ));

test("an input counts though git ignores it, or its name is written elsewhere", () =>
  checkEdits(
    {
      "defs.py": `
        import json, os, pandas as pd
        @dg.asset
        def a(): pd.read_csv("inputs/orders.csv").to_csv(os.environ["OUT"] + "/orders.csv")
        @dg.asset
        def b(): return pd.read_csv("private/rates.csv"), open("private/token.json")
        @dg.asset
        def c(): json.dump({"from": "q.sql"}, open("report.json", "w"))`,
      ".gitignore": "private/",
      "inputs/orders.csv": "11",
      "private/rates.csv": "22",
      "private/token.json": "33",
      "q.sql": "44",
    },
    ["11", "0", "a"],
    ["22", "0", "b"],
    ["33", "0", ""],
    ["44", "0", "c"],
  ));

test("files of a package that lies outside the location's root", () =>
  checkEdits(
    {
      "pyproject.toml": "",
      "deploy/pyproject.toml": '[tool.dagster]\nmodule_name = "shop.definitions"\n',
      "packages/shop/pyproject.toml": "",
      "packages/shop/src/shop/__init__.py": "",
      "packages/shop/src/shop/definitions.py": `
        import dagster as dg, finder
        @dg.asset
        def a(): return (finder.folder() / "a.sql").read_text()
        @dg.asset
        def b(): return (finder.folder() / f"{finder.caller()}.sql").read_text()`,
      "packages/shop/src/shop/sql/a.sql": "11",
      "packages/shop/src/shop/sql/b.sql": "22",
    },
    ["11", "0", "a b"],
    ["22", "0", "b"],
  ));

test("dbt", async () => {
  const reasons = await checkEdits(
    dbtFiles({
      "dbt/dbt_project.yml": `name: shop\nvars: {rate: 11, zone: z14}\nmodels:\n  shop:\n    marts:\n      +materialized: table # 33`,
      "dbt/macros/all.sql": `{% macro cents(x) %}{{ inner(x) }}{% endmacro %}
{% macro inner(x) %}{{ adapter.dispatch('deep')(x) }}{% endmacro %}
{% macro default__deep(x) %}44{% endmacro %}
{% macro deep(x) %}{% endmacro %}
{% macro idle() %}55{% endmacro %}
{% macro generate_alias_name(name, node) %}{{ node.name }}{# 66 #}{% endmacro %}`,
      "dbt/seeds/codes.csv": "id\n77",
      "dbt/models/schema.yml": `models:\n  - name: a\n    description: Old\n    config: {unique_key: k88}`,
      a: "select {{ cents(1) }}, 99 from {{ source('raw', 'tills') }}",
      gone: "{{ config(materialized='ephemeral') }} select 12",
      b: "select {{ var('rate') }} from {{ ref('a') }}, {{ ref('gone') }}, {{ ref('codes') }}",
      "marts/c": "select {{ dbt_date.today() }} from {{ ref('b') }}",
    }),
    ["99", "0", "a"],
    ["44", "0", "a"],
    ["11", "0", "b"],
    ["14", "0", "c"],
    ["33", "0", ""],
    ["table #", "view #", "c"],
    ["55", "0", ""],
    ["66", "0", "a b c codes"],
    ["77", "0", "codes"],
    ["88", "0", "a"],
    ["Old", "New", ""],
    ["12", "0", "b"],
    ["name: tills", "name: tills\n        identifier: other", "a"],
  );
  expect(reasons.slice(0, 3)).toEqual([
    ["dbt/models/a.sql was edited"],
    ["dbt/macros/all.sql: default__deep was edited"],
    ["dbt/dbt_project.yml: the variable rate was edited"],
  ]);
});

test("components", () =>
  checkEdits(
    {
      "pyproject.toml": '[tool.dg.project]\nroot_module = "shop"\n',
      "shop/__init__.py": "",
      "shop/definitions.py": `
        import dagster as dg
        @dg.definitions
        def defs(): return dg.load_from_defs_folder(path_within_project=__file__)`,
      "shop/table.py": `
        import dagster as dg
        class Table(dg.Component, dg.Model, dg.Resolvable):
            name: str
            query: str
            def build_defs(self, context):
                @dg.asset(name=self.name)
                def made(): return 11, (context.path / self.query).read_text()
                return dg.Definitions(assets=[made])`,
      "shop/defs/a/defs.yaml": "type: shop.table.Table # 22\nattributes: {name: a, query: q.sql}",
      "shop/defs/a/q.sql": "select 33",
      "shop/defs/b/defs.yaml": "type: shop.table.Table\nattributes: {query: q.sql, name: b}",
      "shop/defs/b/q.sql": "select 44",
      "shop/defs/c/defs.yaml":
        "type: dagster.FunctionComponent\nattributes:\n  execution: {fn: .steps.go}\n  assets: [{key: c}]",
      "shop/defs/c/steps.py": "def go(context): return 55",
    },
    ["11", "0", "a b"],
    ["22", "0", ""],
    ["33", "0", "a"],
    ["{query: q.sql", "{query: r.sql", "b"],
    ["55", "0", "c"],
  ));

test("Sling and dlt", () =>
  checkEdits(
    {
      "defs.py": `
        import dlt
        from pathlib import Path
        from dagster_dlt import dlt_assets
        from dagster_sling import sling_assets
        @dlt.resource
        def pages(): yield 11
        @dlt.source
        def site(): return [pages]
        @dlt_assets(dlt_source=site(), dlt_pipeline=dlt.pipeline(pipeline_name="p22"))
        def loaded(context): pass
        @sling_assets(replication_config=Path(__file__).parent / "copy.yaml")
        def copied(context): pass`,
      "copy.yaml": "source: s33\nstreams:\n  tills: {}",
      ".dlt/config.toml": "pages = 44",
      ".dlt/secrets.toml": "pin = 55",
    },
    ["44", "0", "dlt_site_pages"],
    ["55", "0", ""],
    ["11", "0", "dlt_site_pages"],
    ["22", "0", "dlt_site_pages"],
    ["33", "0", "target/tills"],
  ));

test("an asset that a solid writes has that solid's code", () =>
  checkEdits(
    {
      "defs.py": `
        def helper(): return 11
        @dg.solid(output_defs=[dg.OutputDefinition(asset_key=dg.AssetKey("a"))])
        def first(_): return helper()
        @dg.solid(output_defs=[dg.OutputDefinition(asset_key=dg.AssetKey("b"))])
        def second(_): return 22
        @dg.pipeline
        def both():
            first()
            second()`,
    },
    ["11", "0", "a"],
    ["22", "0", "b"],
  ));

test("assets that cannot be read follow all code but that of those that can", async () => {
  const files = {
    "defs.py": `
      import vendor
      def names(): return vendor.tables(11)
      def own(): return 22
      @dg.asset
      def known(): return own() + 33
      @dg.multi_asset(specs=[dg.AssetSpec(name) for name in names()])
      def hidden(): return 44, open("q.sql")
      defs = dg.Definitions(assets=[known, hidden, *vendor.build_assets(55)])`,
    "q.sql": "66",
    "warehouse/dbt_project.yml": "name: shop",
    "warehouse/models/a.sql": "77",
  };
  const { hash } = (await keysOf(files)).unread;
  const changing: string[] = [];
  for (const number of ["11", "22", "33", "44", "55", "66", "77"]) {
    const edited = Object.entries(files).map(([name, text]) => [name, text.replace(number, "0")]);
    if ((await keysOf(Object.fromEntries(edited))).unread.hash !== hash) changing.push(number);
  }
  expect(changing).toEqual(["11", "44", "55", "66", "77"]);
});

test("what may read the outside", async () => {
  const bodies = {
    network: "requests.get('x')",
    clock: "datetime.datetime.now()",
    variable: "helper()",
    file: "open('/etc/hosts')",
    address: "pandas.read_csv('https://example.com/a.csv')",
    database: "sqlite3.connect('a.db')",
    own: "open('a.sql')",
    pure: "pandas.DataFrame({'day': [datetime.date(2025, 1, 1)]})",
  };
  const { assets } = await keysOf({
    "defs.py": `import datetime, os, pandas, requests, sqlite3\ndef helper(): return os.environ["X"]
${Object.entries(bodies)
  .map(([name, body]) => `@dg.asset\ndef ${name}(): return ${body}\n`)
  .join("")}`,
    "a.sql": "",
  });
  const inside = [...assets].flatMap(([key, { readsOutside }]) => (readsOutside ? [] : key));
  expect(inside).toEqual(["own", "pure"]);
});

const portable = {
  "defs.py": `
    import os
    from pathlib import Path
    from lib.text import BANNER
    def make(name, path, token=None):
        @dg.asset(name=name)
        def made(): return BANNER, token, open(path).read()
        return made
    a = make("a", Path(__file__).parent / "sql" / "a.sql")
    b = make("b", "sql/a.sql", os.getenv("TOKEN"))
    c = make("c", os.path.join(os.path.dirname(__file__), "sql", "a.sql"))
    @dg.asset_check(asset=a)
    def filled(): pass
    defs = dg.Definitions(assets=[a, b, c], asset_checks=[filled])`,
  "lib/text.py": 'BANNER = """one\ntwo"""\n',
  "sql/a.sql": "select\n1\n",
};

test("keys are the same in another folder, on Windows and in another environment", async () => {
  const here = packCodeKeys(await keysOf(portable));
  expect(here.files).toEqual(expect.arrayContaining(["lib/text.py", "sql/a.sql"]));
  expect(packCodeKeys(await keysOf(portable, { TOKEN: "secret" }))).toEqual(here);
  const root = "C:\\Users\\me\\shop";
  const files = Object.entries(projectOf(portable)).map(([name, text]) => [
    `C:/Users/me/shop/${name}`,
    text.replaceAll("\n", "\r\n"),
  ]);
  const { read, list } = memoryFiles(Object.fromEntries(files));
  const disk = {
    read: (path: string) => read(path.replaceAll("\\", "/")),
    list: (path: string) => list(path.replaceAll("\\", "/")),
  };
  const there = new Workspace(
    disk,
    await pythonParser(),
    { variables: {}, tools },
    { folders: [root] },
  );
  expect(packCodeKeys(there.locations[0]!.codeKeys())).toEqual(here);
});

test("keys come back from their stored form", async () => {
  const keys = await keysOf(portable);
  const back = unpackCodeKeys(JSON.parse(JSON.stringify(packCodeKeys(keys))));
  expect(back).toEqual({ assets: keys.assets, checks: keys.checks, unread: keys.unread });
  const check = back.checks.get(checkId(assetKey(["a"]), "filled"))!;
  expect(check.parts.map(({ name, kind, line }) => `${kind} ${name} ${line}`)).toEqual([
    "body filled 13",
    "import dg 0",
  ]);
});

test("a long chain of helpers that many assets share is held once", async () => {
  const count = 3_000;
  const lines = Array.from(
    { length: count },
    (_, n) => `def h${n}(x): return h${n + 1}(x)\n@dg.asset\ndef a${n}(): return h0(${n})\n`,
  );
  const packed = packCodeKeys(await keysOf({ "defs.py": lines.join("") }));
  expect(packed.assets).toHaveLength(count);
  expect(packed.keys.flatMap(([, , own, shared]) => [...own, ...shared]).length).toBeLessThan(
    count * 12,
  );
});
