/** The worker survives what the user's process holds, and its own faults are not the user's. */
import { describe, expect, test } from "vitest";
import { project, sharedProject } from "../support/fixtures.ts";
import { dedent, definitions, states } from "../support/project.ts";

/** Each proxy notes that it was woken, if the worker is the one that woke it. */
const oddModules = dedent(`
  import os, sys, types

  def wake(*_):
      if "daglens_worker" in sys._getframe(1).f_code.co_filename:
          with open("out.txt", "a") as out:
              out.write(f"woken by {sys._getframe(1).f_code.co_name}\\n")
          raise RuntimeError("woken")
      raise AttributeError

  class NoDict:
      __slots__ = ()
  class Proxy:
      __getattribute__ = wake
  class Disguised:
      __class__ = property(wake)
      __dict__ = property(wake)
  class Lazy(types.ModuleType):
      __getattribute__ = wake
      __dict__ = property(wake)

  def with_file(file):
      module = types.ModuleType("odd")
      module.__file__ = file
      return module

  held = Disguised()
  odd = [NoDict(), Proxy(), held, Lazy("lazy"), NoDict, None, 7, with_file(None), with_file([1])]
  sys.modules.update({f"odd_{n}": each for n, each in enumerate(odd)})
  globals()[1] = "a name that is no string"`);

const jobs = {
  current: `
    @dg.op
    def work(): note("worked")
    @dg.job
    def job(): work()
    @dg.schedule(cron_schedule="0 0 * * *", job=job)
    def nightly(): return {}
    defs = dg.Definitions(jobs=[job], schedules=[nightly])`,
  solids: `
    @dg.solid
    def work(_): note("worked")
    @dg.pipeline
    def job(): work()`,
};

test.for(["current", "solids"] as const)(
  "with %s Dagster, a run survives anything in sys.modules",
  async (environment) => {
    const code = definitions(`\n    import oddities${jobs[environment]}`);
    const it = project({ ...code, "oddities.py": oddModules }, { environment });
    const run = await it.run();
    expect([run.summary.state, states(run)]).toEqual(["succeeded", { work: "succeeded" }]);
    expect(it.notes()).toEqual(["worked"]);
  },
);

describe("a load that fails is blamed", () => {
  const it = sharedProject();
  const problemOf = async (body: string, location = it.location) => {
    it.write(definitions(body));
    const outcome = await (await it.runner()).calls.load({ ...it.site, location });
    return outcome.ok ? undefined : outcome.problem;
  };
  const asset = "\n@dg.asset\ndef orders(): ...";
  const sabotage = (value: string) =>
    `from daglens_worker.current import graph\ngraph.span_of = ${value}${asset}`;

  test("on the worker, if its own code raises", async () => {
    expect(await problemOf(sabotage("None"))).toMatchObject({
      kind: "worker-failed",
      error: { type: "TypeError" },
    });
    const { code, output } = await it.daglens("doctor", "--load");
    expect(output).toMatch(/Daglens's own Python worker failed.* TypeError.*graph\.py:\d+/);
    expect(output).not.toContain("did not load");
    expect(code).toBe(1);
  });

  test("on the worker, if it cannot write its answer", async () => {
    expect(await problemOf(sabotage("lambda _: float('nan')"))).toMatchObject({
      kind: "worker-failed",
      error: { type: "ValueError" },
    });
  });

  test.for([
    ["raises", "1 / 0", "ZeroDivisionError"],
    ["does not parse", "def (", "SyntaxError"],
    ["is refused by Dagster", `${asset}\na = dg.Definitions()\nb = dg.Definitions()`, /^Dagster/],
    ["raises what has no text", "class Mute(Exception): __str__ = None\nraise Mute", "Mute"],
  ] as const)("on the code, if it %s", async ([, body, type]) => {
    expect(await problemOf(body)).toMatchObject({
      kind: "load-failed",
      error: { type: expect.stringMatching(type) },
    });
  });

  test("on the code, if its module is missing", async () => {
    const location = { ...it.location, target: { kind: "module", name: "gone" } as const };
    expect(await problemOf("", location)).toMatchObject({ kind: "load-failed" });
  });
});

test.for([
  ["import not_installed", /^Dagster does not import in .*No module named 'not_installed'/],
  ["import os; os._exit(9)", /^Daglens's own Python worker failed.*exited with code 9/],
] as const)("the code is not blamed for a Dagster that does `%s`", async ([dagster, words]) => {
  const it = project({ ...definitions(""), "../broken/dagster.py": dagster });
  const command = it.start(["run", "-f", "definitions.py"], { PYTHONPATH: `${it.scratch}/broken` });
  expect(await command.exit).toBe(2);
  expect(command.output).toMatch(words);
});
