/** Code and files whose names are computed, where the source still shows each one. */
import { describe, test } from "vitest";
import { checkEdits, type Files } from "../../testing/code-keys.ts";

describe("a resolver that imports what a field names", () => {
  const project = (name: string, imported = "path", more = ""): Files => ({
    "pyproject.toml": '[tool.dg.project]\nroot_module = "shop"\n',
    "shop/__init__.py": "",
    "shop/definitions.py": `
      import dagster as dg
      @dg.definitions
      def defs(): return dg.load_from_defs_folder(path_within_project=__file__)`,
    "shop/step.py": `
      import importlib, os, dagster as dg
      from typing import Annotated, Callable
      def find(context, model):
          path, name = model.rsplit(".", 1)
          return getattr(importlib.import_module(${imported}), name)
      Found = Annotated[Callable, dg.Resolver(find, model_field_type=str)]
      class Step(dg.Component, dg.Model, dg.Resolvable):
          name: str
          run: Found
          def build_defs(self, context):
              @dg.asset(name=self.name)
              def made(): return self.run()
              return dg.Definitions(assets=[made])
      ${more}`,
    "shop/defs/a/defs.yaml": `type: shop.step.Step\nattributes: {name: a, run: "${name}"}`,
    "shop/defs/b/defs.yaml": "type: shop.step.Step\nattributes: {name: b, run: shop.two.go}",
    "shop/one.py": "def go(): return 11",
    "shop/two.py": "def go(): return 22",
    "tests/test_one.py": "def test(): return 33",
  });

  test("takes what each document names", () =>
    checkEdits(project("shop.one.go"), ["11", "0", "a"], ["22", "0", "b"], ["33", "0", ""]));

  test.each([
    ["a template gives the name", project("{{ env.STEP }}")],
    ["it changes the name", project("shop.one.go", "path.replace('one', 'two')")],
    ["the name may come from elsewhere", project("shop.one.go", "os.getenv('M', path)")],
    ["other code calls it too", project("shop.one.go", "path", "def load(x): return find(0, x)")],
  ])("takes every module if %s", (_, files) => checkEdits(files, ["33", "0", "a b"]));
});

describe("a file that is named after the calling function", () => {
  const project = (caller: string, decorator = ""): Files => ({
    "defs.py": `
      from util import load
      def inner(): return load()
      @dg.asset
      def a(): return load()
      @dg.asset
      def b(): return inner()
      @dg.asset
      def c(): return load("named.sql")`,
    "util.py": `import inspect, sys, vendor\n${decorator}
def load(name=None):
    return (vendor.folder() / (name or f"{${caller}}.sql")).read_text()`,
    "sql/a.sql": "11",
    "sql/inner.sql": "22",
    "sql/named.sql": "33",
  });

  test.each([
    "inspect.stack()[1].function",
    "inspect.stack()[1][3]",
    "sys._getframe(1).f_code.co_name",
    "inspect.currentframe().f_back.f_code.co_name",
  ])("by %s", (caller) =>
    checkEdits(project(caller), ["11", "0", "a"], ["22", "0", "b"], ["33", "0", "c"]),
  );

  test.each([
    ["a frame further up", project("inspect.stack()[2].function")],
    ["a decorator", project("inspect.stack()[1].function", "@vendor.logged")],
  ])("may be any with %s", (_, files) => checkEdits(files, ["11", "0", "a b c"]));
});

test("a path is not one that its variable gets later, except in a loop", () =>
  checkEdits(
    {
      "defs.py": `
        @dg.asset
        def a(context):
            name = "one"
            text = open(name + ".sql").read()
            name = context.run_id
        @dg.asset
        def b(context):
            name = "one"
            while open(name + ".sql").read():
                name = context.run_id
        @dg.asset
        def c(context):
            def read(): return open(name + ".sql").read()
            name = "two"
            return read()`,
      "one.sql": "11",
      "two.sql": "22",
    },
    ["11", "0", "a b"],
    ["22", "0", "b c"],
  ));

test("a helper that reads its caller's variables takes the caller's module", () =>
  checkEdits(
    {
      "defs.py": `
        from util import look_up, logger
        RATE = 11
        @dg.asset
        def a(): return look_up("RATE")
        @dg.asset
        def b(): return logger()`,
      "util.py": `
        import sys
        def look_up(name): return sys._getframe(1).f_globals[name]
        def logger(): return sys._getframe(1).f_globals["__name__"]`,
    },
    ["11", "0", "a"],
  ));
