/** Seeded random edits between runs. Each run must give what Dagster gives after a new import. */
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "../support/fixtures.ts";
import { dedent } from "../support/project.ts";

// `#name` is a number to change, and `#+` a place for more lines.
const templates = {
  "helpers.py": dedent(`
    import functools, sys
    #+
    LIMIT = #constant
    def doubled(function):
        @functools.wraps(function)
        def wrapper(): return function() * 2 + #wrapper
        return wrapper
    def at_import():
        #+
        return #atImport
    FIXED = at_import()
    @doubled
    def wrapped():
        "Says #docstring."
        #+
        return #wrapped
    def adder(base):
        def add(more=#default): return base + more + #closure
        return add
    add = adder(#argument)
    #+
    class Shape:
        sides = #attribute
        def area(self):
            #+
            return [n + #comprehension for n in (self.sides, #method)]
        @property
        def size(self): return #property
    shape, area = Shape(), Shape().area
    square = lambda n: n * n + #lambda
    def counted():
        yield #generator
    def waiting():
        yield #suspended
    unstarted = waiting()
    def where():
        #+
        return sys._getframe().f_lineno, where.__code__.co_firstlineno
    def everything():
        #+
        shapes = [area(), shape.size, getattr(Shape, "__firstlineno__", 0)]
        made = [add(), square(2), next(counted()), next(unstarted)]
        return [LIMIT, FIXED, wrapped(), wrapped.__doc__, *shapes, *made, where(), #everything]`),
  "definitions.py": dedent(`
    import inspect, traceback
    import dagster as dg, helpers
    #+
    class Settings(dg.Config):
        rate: int = #field
        def twice(self): return self.rate * 2 + #configMethod
    @dg.asset(metadata={"edition": #decorator})
    def report(context, config: Settings):
        #+
        edition = context.assets_def.metadata_by_key[context.asset_key]["edition"]
        here = traceback.extract_stack()[-1]
        source = inspect.getsource(helpers.wrapped)
        seen = [edition, config.twice(), here.lineno, here.line, source, #body]
        with open("out.txt", "w") as out: print(helpers.everything(), seen, file=out)`),
};

const slots = Object.values(templates)
  .join("\n")
  .match(/#(\w+|\+)/g)!;
const fillers = ["", "# A remark.", "\n\n", "pass", "def inner(): return 1", "spare = [0, 1.0]"];
const edit = fc.record({ slot: fc.nat(slots.length - 1), value: fc.nat(fillers.length - 1) });

function filesOf(values: number[]) {
  let slot = 0;
  const fill = (_: string, indent: string, name: string) => {
    const value = values[slot++]!;
    return indent + (name === "+" ? fillers[value] : value);
  };
  return Object.fromEntries(
    Object.entries(templates).map(([name, text]) => [name, text.replace(/( *)#(\w+|\+)/g, fill)]),
  );
}

const oracle = `
  import os, sys
  import dagster as dg
  for folder in sys.argv[1:]:
      if os.fork() == 0:
          os.chdir(folder)
          sys.path[0] = os.getcwd()
          import definitions
          dg.materialize([definitions.report])
          os._exit(0)
      os.wait()`;

export function testRandomEdits(rounds: number, environment?: string) {
  test(`a kept project gives what a new import gives, in ${environment ?? "current"}`, async () => {
    const values = slots.map(() => 0);
    const kept = project(filesOf(values), { environment });
    const batches = fc.array(edit, { minLength: 1, maxLength: 2 });
    const seen = [];
    for (const [round, batch] of [
      ...(await fc.sample(batches, { seed: 19, numRuns: rounds })),
    ].entries()) {
      // With no fork, this leaves an interpreter ready, as a pause before the edit would.
      await (await kept.runner()).calls.load(kept.site);
      for (const { slot, value } of batch) values[slot] = value;
      for (const [name, text] of Object.entries(filesOf(values))) {
        if (kept.read(name) !== text) kept.write({ [name]: text });
        kept.write({ [`../fresh/${round}/${name}`]: text });
      }
      const { summary, importTime } = await kept.run("report");
      expect(summary.state).toBe("succeeded");
      seen.push({ result: kept.read("out.txt"), wasImported: importTime !== undefined });
    }

    const folders = seen.map((_, round) => `../fresh/${round}`);
    await kept.script(oracle, ...folders);
    const expected = folders.map((folder) => kept.read(`${folder}/out.txt`));
    expect(seen.map(({ result }) => result)).toEqual(expected);
    const swaps = seen.filter(
      ({ result, wasImported }, round) => !wasImported && result !== seen[round - 1]?.result,
    );
    expect(swaps.length).toBeGreaterThan(rounds / 4);
  });
}
