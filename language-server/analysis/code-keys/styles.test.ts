/** Ways that real projects reach their code and files. In each, `11` decides the result of `a` alone. */
import { describe, test } from "vitest";
import { checkEdits, type Files } from "../../testing/code-keys.ts";

const other = "\n@dg.asset\ndef b(): return 0\n";
const imports =
  "import os, json, duckdb, pandas as pd\nfrom pathlib import Path\nHERE = Path(__file__).parent\n";
const asset = (body: string, parameters = "") =>
  `\n@dg.asset\ndef a(${parameters}):\n    ${body}\n`;

function follows(cases: Record<string, [code: string, files?: Files]>): void {
  test.each(Object.entries(cases))("%s", (_, [code, files]) =>
    checkEdits({ "defs.py": imports + code + other, ...files }, ["11", "12", "a"]),
  );
}

describe("a file is in the key", () => {
  const [csv, sql] = [{ "data/x.csv": "n\n11" }, { "sql/a.sql": "select 11" }];
  follows({
    "a config's default": [
      `class C(dg.Config):\n    path: str = "data/x.csv"` +
        asset("return pd.read_csv(config.path)", "config: C"),
      csv,
    ],
    "a config's default folder": [
      `class C(dg.Config):\n    folder: str = "data"` +
        asset(`return [pd.read_csv(f) for f in Path(config.folder).glob("*.csv")]`, "config: C"),
      csv,
    ],
    "a config's default stem": [
      `from pydantic import Field\nclass C(dg.Config):\n    name: str = Field(default="x")` +
        asset(`return pd.read_csv(f"data/{config.name}.csv")`, "config: C"),
      csv,
    ],
    "a path in a query": [
      asset(`return duckdb.sql("select * from read_csv('data/x.csv')").df()`),
      csv,
    ],
    "a pattern in a query": [asset(`return duckdb.sql("select * from 'data/*.csv'").df()`), csv],
    "a folder in a query": [
      asset(`return duckdb.sql(f"select * from read_csv('{HERE}/data/*')").df()`),
      csv,
    ],
    "a constant in a query": [
      `X = HERE / "data" / "x.csv"` + asset(`return duckdb.sql(f"from read_csv('{X}')").df()`),
      csv,
    ],
    "a stem in a query": [
      asset(
        `return duckdb.sql(f"from read_csv('data/{context.partition_key}.csv')").df()`,
        "context",
      ),
      csv,
    ],
    "a path in a query's file": [
      asset(`return duckdb.sql((HERE / "q.sql").read_text()).df()`),
      { ...csv, "q.sql": "from read_csv('data/x.csv')" },
    ],
    "an ignored file in a query": [
      asset(`return duckdb.sql("select * from read_csv('data/x.csv')").df()`),
      { ...csv, ".gitignore": "data\n" },
    ],
    "an ignored file in a config's default": [
      `class C(dg.Config):\n    path: str = "data/x.csv"` +
        asset("return pd.read_csv(config.path)", "config: C"),
      { ...csv, ".gitignore": "data\n" },
    ],
    "a name that the caller's frame gives": [
      "from lib.util import load" + asset("return load()"),
      {
        "lib/__init__.py": "",
        "lib/util.py": `
          import inspect
          from importlib import resources
          def load(name=None):
              package = ".".join([__package__.split(".")[0], "sql"])
              name = name if name is not None else f"{inspect.stack()[1].function}.sql"
              return resources.files(package).joinpath(name).read_text()`,
        "lib/sql/a.sql": "select 11",
      },
    ],
    "pkgutil.get_data": ["import pkgutil" + asset(`return pkgutil.get_data("sql", "a.sql")`), sql],
    "resources.read_text with a stem": [
      `from importlib import resources\ndef load(name): return resources.read_text("sql", name + ".sql")` +
        asset(`return load("a")`),
      sql,
    ],
    "a method's argument": [
      `class Queries:\n    def __init__(self, folder): self.folder = folder\n    def get(self, name): return (self.folder / f"{name}.sql").read_text()\nQ = Queries(HERE / "sql")` +
        asset(`return Q.get("a")`),
      sql,
    ],
    "a suffix that is added": [
      asset(`return (HERE / "sql" / context.op.name).with_suffix(".sql").read_text()`, "context"),
      sql,
    ],
    "a module's own name": [
      asset(`return open(__file__.replace(".py", ".sql")).read()`),
      { "defs.sql": "select 11" },
    ],
    "a module's own stem": [
      asset(`return open(os.path.splitext(__file__)[0] + ".sql").read()`),
      { "defs.sql": "select 11" },
    ],
    "parts joined by a slash": [asset(`return open("/".join(["sql", "a.sql"])).read()`), sql],
    "a library's folder of queries": [
      "import aiosql" + asset(`return aiosql.from_path(HERE / "sql", "duckdb")`),
      sql,
    ],
    "a package's templates": [
      `import jinja2\nENV = jinja2.Environment(loader=jinja2.PackageLoader("lib"))` +
        asset(`return ENV.get_template(context.op.name + ".j2").render()`, "context"),
      { "lib/__init__.py": "", "lib/templates/a.j2": "11" },
    ],
    "a constructor's argument": [
      `class Q:\n    def __init__(self, folder): self.folder = Path(folder)\n    def all(self): return [p.read_text() for p in self.folder.iterdir()]` +
        asset(`return Q("inputs").all()`),
      { "inputs/x.txt": "11" },
    ],
    "an attribute that a constructor sets": [
      `class Q:\n    def __init__(self): self.folder = HERE / "inputs"\n    def all(self): return [p.read_text() for p in self.folder.iterdir()]` +
        asset(`return Q().all()`),
      { "inputs/x.txt": "11" },
    ],
    "a property": [
      `class Q:\n    @property\n    def folder(self): return HERE / "inputs"\n    def all(self): return [p.read_text() for p in self.folder.iterdir()]` +
        asset(`return Q().all()`),
      { "inputs/x.txt": "11" },
    ],
    "a shapefile's columns": [
      "import geopandas" + asset(`return geopandas.read_file("in/x.shp")`),
      { "in/x.shp": "1", "in/x.dbf": "11" },
    ],
    "a folder that Spark reads": [
      asset(`return spark.read.csv("inputs")`, "spark: dg.ResourceParam[object]"),
      { "inputs/x.csv": "11" },
    ],
    "a module of a script that Pipes runs": [
      asset(
        `return c.run(command=["python", str(HERE / "s" / "x.py")], context=context)`,
        "context, c: dg.PipesSubprocessClient",
      ),
      { "s/x.py": "import y", "s/y.py": "N = 11" },
    ],
    "a file with no suffix": [asset(`return (HERE / "VERSION").read_text()`), { VERSION: "11" }],
    "an INI file": [
      "import configparser\nC = configparser.ConfigParser()\nC.read(HERE / 'app.ini')" +
        asset(`return C["s"]["n"]`),
      { "app.ini": "[s]\nn=11" },
    ],
    "a long suffix": [
      "import lib" + asset(`return lib.parse("app.properties")`),
      { "app.properties": "n=11" },
    ],
    "a suffix in a command": [
      "import subprocess" +
        asset(`subprocess.run("Rscript 'my model.R' && echo done", shell=True)`),
      { "my model.R": "11" },
    ],
    "a command of several lines": [
      "import subprocess" +
        asset(
          `subprocess.run("""\n      cd tools\n      python fit.py --name 'x'\n    """, shell=True)`,
        ),
      { "tools/fit.py": "print(11)" },
    ],
    "a module that is run": [
      "import subprocess" + asset(`subprocess.run(["python", "-m", "tools.fit"])`),
      { "tools/__init__.py": "", "tools/fit.py": "print(11)" },
    ],
    "a file beside its reader's outputs": [
      asset(`pd.read_csv("data/x.csv").to_csv(f"data/{context.run_id}_out.csv")`, "context"),
      csv,
    ],
    "a file beside outputs of unknown names": [
      `def save(frame, name): frame.to_csv(f"data/{name}.csv")\n@dg.asset\ndef c(context): save(pd.DataFrame(), context.partition_key)` +
        asset(`return pd.read_csv("data/x.csv")`),
      csv,
    ],
    "a file that only a script's main block writes": [
      `if __name__ == "__main__":\n    pd.DataFrame().to_csv("data/x.csv")` +
        asset(`return pd.read_csv("data/x.csv")`),
      csv,
    ],
    "a file that only an unused helper writes": [
      `def make_sample(): pd.DataFrame().to_csv("data/x.csv")` +
        asset(`return pd.read_csv("data/x.csv")`),
      csv,
    ],
    "a file that is read and then saved elsewhere": [
      asset(`pd.read_csv("data/x.csv").to_csv(os.path.join(os.environ["OUT"], "x.csv"))`),
      csv,
    ],
    "a folder that a resource is given": [
      `class Q(dg.ConfigurableResource):\n    folder: str\n    def all(self): return [p.read_text() for p in Path(self.folder).iterdir()]` +
        asset("return q.all()", "q: Q") +
        `defs = dg.Definitions(assets=[a], resources={"q": Q(folder="sql")})`,
      sql,
    ],
  });
});

describe("Python is in the key", () => {
  follows({
    "a registered overload": [
      "from functools import singledispatch\n@singledispatch\ndef f(x): return 0\n@f.register\ndef _(x: int): return 11" +
        asset("return f(1)"),
    ],
    "a library's accessor": [
      "import accessors, xarray" + asset("return xarray.Dataset().geo.size()"),
      {
        "accessors.py": `import xarray\n@xarray.register_dataset_accessor("geo")\nclass Geo:\n    def size(self): return 11`,
      },
    ],
    "a function that DuckDB is given": [
      `def f(): return 11\nduckdb.create_function("f", f, [], int)` +
        asset(`return duckdb.sql("select f()")`),
    ],
    "a macro on DuckDB's own connection": [
      `duckdb.sql("create macro f() as 11")` + asset(`return duckdb.sql("select f()")`),
    ],
    "a filter of a template": [
      `import jinja2\nE = jinja2.Environment()\ndef f(x): return 11\nE.filters["f"] = f` +
        asset(`return E.from_string("{{ 1 | f }}").render()`),
    ],
    "a dotted name in a table of settings": [
      `import importlib\ndef find(name):\n    module, member = name.rsplit(".", 1)\n    return getattr(importlib.import_module(module), member)` +
        asset(`return find("steps.clean")()`),
      { "steps.py": "def clean(): return 11" },
    ],
    "a model on a base from declarative_base": [
      `from sqlalchemy.orm import declarative_base\nBase = declarative_base()\nclass T(Base):\n    n = 11` +
        asset("Base.metadata.create_all(1)"),
    ],
    "a model on a DeclarativeBase": [
      `from sqlalchemy.orm import DeclarativeBase\nclass Base(DeclarativeBase): pass\nclass T(Base):\n    n = 11` +
        asset("Base.metadata.create_all(1)"),
    ],
    "a table on a MetaData": [
      `import sqlalchemy as sa\nmeta = sa.MetaData()\nt = sa.Table("t11", meta)` +
        asset("meta.create_all(1)"),
    ],
    "metadata that with_attributes gives": [
      `@dg.asset\ndef a(context): return context.assets_def.metadata_by_key\ndefs = dg.Definitions(assets=[a.with_attributes(metadata_by_key={a.key: {"n": 11}})])`,
    ],
    "tags that are mapped, for code that reads them": [
      `@dg.asset\ndef a(context): return context.assets_def.tags_by_key\ndefs = dg.Definitions(assets=dg.map_asset_specs(lambda s: s.merge_attributes(tags={"n": "11"}), [a]))`,
    ],
    "a loader's group, for code that reads it": [
      `import m\ndefs = dg.Definitions(assets=dg.load_assets_from_modules([m], group_name="g11"))`,
      {
        "m.py":
          "import dagster\n@dagster.asset\ndef a(context): return context.assets_def.group_names_by_key",
      },
    ],
    "a factory that is a method": [
      `class F:\n    def __init__(self, n): self.n = n\n    def build(self):\n        @dg.asset(name="a")\n        def x(): return self.n\n        return x\nf = F(11)\na = f.build()`,
    ],
    "a factory's enum": [
      `import enum\nclass E(enum.Enum):\n    X = 11\ndef make(name, e):\n    @dg.asset(name=name)\n    def x(): return e.value\n    return x\na = make("a", E.X)`,
    ],
    "a default of the environment": [
      `os.environ.setdefault("N", "11")` + asset(`return os.getenv("N")`),
    ],
    "a global that a resource's set-up sets": [
      `N = 0\ndef setup():\n    global N\n    N = 11` + asset(`setup()\n    return N`),
    ],
    "an op's fixed config": [
      `@dg.op(config_schema={"n": int})\ndef o(context): return context.op_config["n"]\n@dg.graph_asset(config={"o": {"config": {"n": 11}}})\ndef a(): return o()`,
    ],
    "a value that only metadata holds": [
      `@dg.asset(metadata={"n": 11})\ndef a(context): return context.assets_def.metadata_by_key`,
    ],
    "a loader of an input's type": [
      `def check(_, value): return value < 11\nT = dg.DagsterType(check, name="T")\n@dg.asset(dagster_type=T)\ndef a(): return 1`,
    ],
    "a module's __getattr__": [
      "import lazy" + asset("return lazy.size"),
      { "lazy.py": "def __getattr__(name): return 11" },
    ],
    "an input's own manager": [
      `class M(dg.ConfigurableIOManager):\n    def handle_output(self, context, obj): pass\n    def load_input(self, context): return 11\n@dg.asset(ins={"x": dg.AssetIn("up", input_manager_key="m")})\ndef a(x): return x\n@dg.asset\ndef up(): return 1\ndefs = dg.Definitions(assets=[a, up], resources={"m": M()})`,
    ],
    "a resource inside a resource": [
      `class I(dg.ConfigurableResource):\n    n: int\nclass O(dg.ConfigurableResource):\n    inner: I\ni = I(n=11)` +
        asset("return o.inner.n", "o: O") +
        `defs = dg.Definitions(assets=[a], resources={"o": O(inner=i)})`,
    ],
    "a resource of merged definitions": [
      `class R(dg.ConfigurableResource):\n    n: int` +
        asset("return r.n", "r: R") +
        `defs = dg.Definitions.merge(dg.Definitions(assets=[a]), dg.Definitions(resources=dict(r=R(n=11))))`,
    ],
    "a resource that with_resources binds": [
      `class R(dg.ConfigurableResource):\n    n: int` +
        asset("return r.n", "r: R") +
        `defs = dg.Definitions(assets=dg.with_resources([a], {"r": R(n=11)}))`,
    ],
    "a package beside the project": [
      "from shared.rates import rate" + asset("return rate()"),
      {
        "libs/shared/pyproject.toml": '[project]\nname = "shared"',
        "libs/shared/src/shared/__init__.py": "",
        "libs/shared/src/shared/rates.py": "def rate(): return 11",
      },
    ],
  });
});

describe("a file that is opened for writing is in no key", () => {
  const store = (field: string) => `
class Store(dg.ConfigurableIOManager):
    ${field}
    def file(self, context): return open(f"out/{context.asset_key.path[-1]}.json", self.mode)
    def handle_output(self, context, value): json.dump(value, self.file(context))
    def load_input(self, context): pass
${asset("return 1")}
defs = dg.Definitions(assets=[a], resources={"io_manager": Store()})`;
  test.each([
    ["a field's mode", store('mode: str = "w"')],
    ["an unknown mode", store("mode: str")],
    ["an archive", "import zipfile" + asset(`zipfile.ZipFile("out/a.json", "w")`)],
    ["a query's variable", `OUT = "out/a.json"` + asset(`duckdb.sql(f"copy t to '{OUT}'")`)],
    [
      "a helper of an asset",
      `def save(): open("out/a.json", "w")` + asset(`save(), open("out/a.json")`),
    ],
    [
      "an asset's name",
      `@dg.asset\ndef c(a): open("out/a.json")` +
        asset(`open(f"out/{context.op.name}.json", "w")`, "context"),
    ],
  ])("%s", (_, code) =>
    checkEdits({ "defs.py": imports + code, "out/a.json": "11" }, ["11", "12", ""]),
  );

  test("but one that the same helper opens for reading is", () =>
    checkEdits(
      {
        "defs.py":
          `def use(path, mode="r"): return open(path, mode)` +
          asset(`use("out.txt", "w").write(use("in.txt").read())`),
        "in.txt": "11",
        "out.txt": "22",
      },
      ["11", "0", "a"],
      ["22", "0", ""],
    ));
});

describe("labels", () => {
  const labelled = `
    from dagster import asset, AssetSpec
    WHEN = dg.AutomationCondition.on_cron("11 * * * *")
    @dg.asset(description=("22" "x"), group_name="g33", automation_condition=WHEN)
    def a(): return 1
    @asset
    def b(): return 2
    @dg.multi_asset(specs=[AssetSpec("c", owners=["team:t44"], metadata=dict(description=55))])
    def c(): pass`;

  test("do not count", () =>
    checkEdits(
      { "defs.py": labelled },
      ["11", "0", ""],
      ["22", "0", ""],
      ["44", "0", ""],
      [", automation_condition=WHEN", "", ""],
      ["@asset", '@asset(owners=["team:x"], description="see a.sql")', ""],
      ["33", "0", "a"],
      ["55", "0", "c"],
    ));

  test("count for code that asks for them", () =>
    checkEdits(
      {
        "defs.py": `${labelled}\n    @asset\n    def d(context): return context.assets_def.descriptions_by_key`,
      },
      ["22", "0", "d"],
    ));

  test("count in a call of the project's own function", () =>
    checkEdits(
      {
        "defs.py": `
          def asset(description): return lambda fn: dg.asset(name="a")(lambda: description)
          @asset(description="11")
          def a(): pass`,
      },
      ["11", "0", "a"],
    ));
});

test("a new asset, import or resource leaves the other keys alone", () =>
  checkEdits(
    {
      "defs.py": `
        from store import Db
        import one
        from one import a
        def make(name):
            @dg.asset(name=name)
            def made(db: Db): return name
            return made
        @dg.asset
        def b(db: Db, a): return 2
        defs = dg.Definitions(assets=[*dg.load_assets_from_modules([one]), b, make("c")], resources={"db": Db()})`,
      "one.py": "from dagster import asset\n@asset\ndef a(): return 1",
      "two.py": "from dagster import asset\n@asset\ndef z(): return 1",
      "store.py": "import dagster\nclass Db(dagster.ConfigurableResource): pass",
    },
    ['make("c")', 'make("c"), make("d")', ""],
    ["import one", "import two, one, json", ""],
    ["import asset\n@asset\ndef a", "import op, asset\n@asset\ndef a", ""],
    ["[one]", '[one, __import__("two")]', ""],
    ['"db": Db()', '"db": Db(), "more": Db()', ""],
  ));

test("a dict's method is not taken for that of a class", () =>
  checkEdits(
    {
      "defs.py": `
        class Client:
            def get(self, options): options["seen"] = True
        CLIENT = Client()
        SIZE = {"n": 1}
        def look(table: dict[str, int]): return table.get(SIZE)
        looked = look({"n": 11})
        CLIENT.get(SIZE if 22 else {})
        @dg.asset
        def a(): return SIZE`,
    },
    ["11", "0", ""],
    ["22", "0", "a"],
  ));
