import { test } from "vitest";
import { checkEdits } from "../../testing/code-keys.ts";

test("a docstring that nothing reads is a comment", () =>
  checkEdits(
    {
      "defs.py": `
        rates = 77
        def helper():
            """Takes 11 from rates, see 'q.sql'."""
            return 1
        @dg.op
        def step():
            r'''22'''
        def make(name):
            "33"
            @dg.asset(name=name)
            def made():
                """44"""
                return 2
            return made
        @dg.asset
        def a():
            """55"""
            return helper()
        @dg.graph_asset()
        def b(): return step()
        c = make("c")
        @dg.asset(deps=[a])
        def d():
            return "66"`,
      "q.sql": "88",
    },
    ...["11", "22", "33", "44", "55", "77", "88"].map((n): [string, string, string] => [
      n,
      "0",
      "",
    ]),
    ['    return "66"', '    """New."""\n    return "66"', ""],
    ['    """55"""\n', "", ""],
    ["66", "0", "d"],
  ));

test("a docstring counts where it may be read", () =>
  checkEdits(
    {
      "defs.py": `
        import inspect, agents, grammar, pydantic
        def query():
            "select 11 from 'n.csv'"
        def prompt(): "22"
        def handed(): "33"
        @agents.tool
        def tool(): "44"
        class Answer(pydantic.BaseModel):
            "55"
        @dg.op
        def step(): "66"
        @dg.asset
        def a(): return query.__doc__
        @dg.asset
        def b(): return inspect.getdoc(prompt), step.description
        @dg.asset
        def c(): return agents.Agent(tools=[handed])
        @dg.asset
        def d(): return tool(), Answer()
        @dg.asset
        def e(): return grammar.lexer
        @dg.asset
        def calls(): return query(), prompt(), handed()
        @dg.asset
        def inner():
            def search(): "88"
            return agents.Agent(tools=[search])`,
      "grammar.py": `from ply import lex\ndef t_NUMBER(t): "77"\nlexer = lex.lex()`,
      "n.csv": "99",
    },
    ["11", "0", "a"],
    ["99", "0", "a"],
    ["22", "0", "b"],
    ["33", "0", "c"],
    ["44", "0", "d"],
    ["55", "0", "d"],
    ["66", "0", "b"],
    ["77", "0", "e"],
    ["88", "0", "inner"],
  ));

test.each([
  "context.op_def.description",
  "context.op.description",
  "context.assets_def.descriptions_by_key",
  "context.op_def.compute_fn.decorated_fn.__doc__",
])("an asset's own docstring counts for %s", (read) =>
  checkEdits({ "defs.py": `@dg.asset\ndef a(context):\n    "11"\n    return ${read}` }, [
    "11",
    "0",
    "a",
  ]),
);
