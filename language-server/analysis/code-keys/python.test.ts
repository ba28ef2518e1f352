import { expect, test } from "vitest";
import { checkEdits } from "../../testing/code-keys.ts";

/** Assets that return these expressions. */
const assets = (bodies: Record<string, string>) =>
  Object.entries(bodies)
    .map(([name, body]) => `\n@dg.asset\ndef ${name}():\n    return ${body}\n`)
    .join("");

test("helpers and constants at any depth", async () => {
  const reasons = await checkEdits(
    {
      "defs.py": `import money\nfrom money import taxed\n${assets({ a: "taxed(1)", b: "money.postage(2)" })}`,
      "money.py": `
        """Prices."""
        VAT = 20
        POSTAGE = 3
        def rounded(pence): return pence // 10
        def taxed(pence): return rounded(pence * VAT)
        def postage(parcels): return parcels * POSTAGE
        def unused(): return 0`,
    },
    ["// 10", "// 100", "a"],
    ["POSTAGE = 3", "POSTAGE = 4", "b"],
    ["taxed(1)", "taxed(2)", "a"],
    ["return 0", "return 1", ""],
    ["Prices.", "Money.", ""],
    ["VAT = 20\nPOSTAGE = 3", "POSTAGE = 3\n\n# Per cent.\nVAT = 20\nOTHER = 1", ""],
    ["import taxed", "import unused, taxed", ""],
    ["import taxed", "import postage as taxed", "a"],
  );
  expect(reasons.slice(0, 3)).toEqual([
    ["money.py: rounded was edited"],
    ["money.py: POSTAGE was edited"],
    ["defs.py: a was edited"],
  ]);
});

test("every form of import", () =>
  checkEdits(
    {
      "defs.py": `import lib.deep.far\nfrom lib import *\nfrom lib import near as n
${assets({ star: "one()", dotted: "lib.deep.far.two()", renamed: "n.three()" })}
@dg.asset
def inner():
    from lib.late import four
    return four()`,
      "lib/__init__.py": "from .base import *",
      "lib/base.py": "def one(): return 11\ndef five(): return 55",
      "lib/deep/far.py": "from ..base import five\ndef two(): return five()",
      "lib/near.py": "def three(): return 33\ndef one(): return 66",
      "lib/late.py": "TABLE = {}\nTABLE['k'] = 44\ndef four(): return TABLE\ndef six(): return 77",
    },
    ["11", "0", "star"],
    ["55", "0", "dotted"],
    ["33", "0", "renamed"],
    ["44", "0", "inner"],
    ["66", "0", ""],
    ["77", "0", ""],
  ));

test("a local variable hides the module's, and both arms of a branch count", () =>
  checkEdits(
    {
      "defs.py": `import os\nRATE = 11\nif os.getenv("PROD"):\n    LIMIT = 22\nelse:\n    LIMIT = 33
${assets({ a: "[RATE for RATE in (1, 2)]", b: "LIMIT", c: "(lambda rate=RATE: rate)()" })}
if __name__ == "__main__":
    LIMIT = 44`,
    },
    ["11", "0", "c"],
    ["22", "0", "b"],
    ["33", "0", "b"],
    ["44", "0", ""],
  ));

test("a main block counts only where its file is run as a script", () =>
  checkEdits(
    {
      "defs.py": `import subprocess, tool${assets({ a: "tool.parse()", b: "subprocess.run(['python', 'tool.py'])" })}`,
      "tool.py": `
        from json import loads
        def parse(): return loads("1")
        if __name__ == "__main__":
            from json import loads
            import demo
            print(demo.sample(11))`,
      "demo.py": "def sample(n): return 22",
    },
    ["11", "0", "b"],
    ["22", "0", "b"],
  ));

test("what changes a value during the import", () =>
  checkEdits(
    {
      "defs.py": `import patches\nimport state\nfrom state import *
${assets({ table: "TABLE", level: "state.LEVEL", plain: "PLAIN", box: "BOX.n", hook: "state.hook()", cached: "settings()" })}`,
      "state.py": `
        from functools import cache
        TABLE = {"rows": []}
        LEVEL = 1
        PLAIN = 2
        class Box:
            n = 0
            def bump(self, by):
                self.n += by
                return self
        BOX = Box()
        def hook(): pass
        @cache
        def settings(): return {}
        def raise_to(level):
            global LEVEL
            LEVEL = level
        def fill(into, value):
            into["x"] = value
            return into
        def rows(): return TABLE["rows"]`,
      "patches.py": `
        import state
        from state import TABLE, PLAIN
        TABLE["a"] = 101
        TABLE.update(b=102)
        alias = TABLE["rows"]
        alias.append(103)
        filled = state.fill(TABLE, 104)
        state.rows().append(105)
        state.raise_to(106)
        state.LEVEL += 107
        same = state.BOX.bump(108)
        state.hook = lambda: 109
        state.settings()["k"] = 110
        print(PLAIN, TABLE, 111)
        copy = dict(TABLE)
        copy["c"] = 112`,
    },
    ...["101", "102", "103", "104", "105"].map((n): [string, string, string] => [n, "0", "table"]),
    ["106", "0", "level"],
    ["107", "0", "level"],
    ["108", "0", "box"],
    ["109", "0", "hook"],
    ["110", "0", "cached"],
    ["111", "0", ""],
    ["112", "0", ""],
    ["import patches\n", "", "box cached hook level table"],
  ));

test("the order of statements counts where it decides a value", () =>
  checkEdits(
    {
      "defs.py": `def read(): return X\nX = 1\nY = read()\nX = 2\nZ = 3${assets({ x: "X", y: "Y", z: "Z" })}`,
    },
    ["Y = read()\nX = 2", "X = 2\nY = read()", "y"],
    ["X = 1\nY = read()\nX = 2", "X = 2\nY = read()\nX = 1", "x y"],
    ["X = 2\nZ = 3", "Z = 3\nX = 2", ""],
  ));

test("registries", () =>
  checkEdits(
    {
      "defs.py": `
        STEPS = {}
        def register(name):
            def keep(fn):
                STEPS[name] = fn
                return fn
            return keep
        @register("one")
        def first(): return 11
        class Base:
            kinds = []
            def __init_subclass__(cls): cls.kinds.append(cls)
        class Child(Base): size = 22
        class Shape: pass
        class Square(Shape): sides = 44
        @dg.asset
        def a(): return STEPS["one"]()
        @dg.asset
        def b(): return Base.kinds[0].size
        @dg.asset
        def c(): return Shape.__subclasses__()
        @dg.asset
        def d(): return 0`,
    },
    ["11", "0", "a"],
    ["22", "0", "b c"],
    ["44", "0", "c"],
  ));

test("a shared cache, logger or decorator does not tie assets together", () =>
  checkEdits(
    {
      "defs.py": `
        import functools, logging
        log = logging.getLogger()
        CACHE, CALLS = {}, []
        def fetch(key):
            log.info(key)
            CACHE[key] = 1
        def counted(fn):
            @functools.wraps(fn)
            def wrapper(*args, **kwargs):
                CALLS.append(33)
                return fn(*args, **kwargs)
            return wrapper
        @dg.asset
        @counted
        def a(): return fetch(11)
        @dg.asset
        @counted
        def b(): return fetch(22)
        @dg.asset
        def c(): return fetch(0)
        defs = dg.Definitions(assets=[a, b, c])`,
    },
    ["11", "0", "a"],
    ["22", "0", "b"],
    ["33", "0", "a b"],
  ));

test("a library's settings count for those who use it", () =>
  checkEdits(
    {
      "defs.py": `import os, random, decimal\nrandom.seed(11)\nos.environ["K"] = "22"\ndecimal.getcontext().prec = 33
${assets({ a: "random.random()", b: "os.getenv('K')", c: "os.sep" })}`,
    },
    ["11", "0", "a"],
    ["22", "0", "b"],
    ["33", "9", "a b c"],
  ));

test("classes, bases and config", async () => {
  const reasons = await checkEdits(
    {
      "defs.py": `
        DEFAULT = 11
        class Base:
            def value(self): return 22
        class Thing(Base): pass
        class Limits(dg.Config):
            rows: int = DEFAULT
            pages: int = 33
        @dg.asset
        def a(): return Thing().value()
        @dg.asset
        def b(config: "Limits"): return config.rows`,
    },
    ["33", "0", "b"],
    ["11", "0", "b"],
    ["22", "0", "a"],
  );
  expect(reasons[0]).toEqual(["defs.py: Limits was edited"]);
});

test("unknown reach takes whole modules", () =>
  checkEdits(
    {
      "defs.py": `import importlib, os, steps, own
${assets({ a: "getattr(steps, os.sep)()", b: "importlib.import_module(f'plugins.{os.sep}')", c: "own.run('f')", d: "0" })}`,
      "steps.py": "from far import deep\ndef one(): return 11  # one",
      "far.py": "def deep(): return 22\ndef other(): return 33",
      "plugins/__init__.py": "",
      "plugins/csv.py": "SIZE = 44",
      "own.py": "def f(): return 55\ndef run(name): return globals()[name]()",
    },
    ["11", "0", "a"],
    ["22", "0", "a"],
    ["33", "0", ""],
    ["# one", "# first", ""],
    ["44", "0", "b"],
    ["55", "0", "c"],
  ));

test("a query reads a variable by its name", () =>
  checkEdits(
    {
      "defs.py": `import duckdb, pandas\nrates = pandas.DataFrame([11])${assets({ a: "duckdb.sql('from rates join b')", b: "22" })}`,
    },
    ["11", "0", "a"],
    ["22", "0", "b"],
  ));

test("a file that does not parse is never unchanged", async () => {
  const reasons = await checkEdits(
    {
      "defs.py": `import lib${assets({ a: "lib.f()", b: "0" })}`,
      "lib.py": "def f(): return 1\ndef g(): return 22",
    },
    ["22", "(", "a"],
  );
  expect(reasons).toEqual([["lib.py has a syntax error"]]);
});
