/** Whatever an import does, each step finds what an interpreter started just then would. */
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { sharedProject } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";
import { effects, routes, world, type Effect } from "./effects.ts";

const seed = Number(process.env.SEED ?? 16);
const scratch = sharedProject();

const importSubject = "import sys; sys.path.append('site-packages'); import subject";
const preamble = "import importlib, os\nfrom pathlib import Path";
const harmless = effects.filter(({ shared, change }) => shared && !change);
const shape = fc.record({
  route: fc.constantFrom(...routes),
  // One obstacle would hide the next, so the effect's company is harmless.
  company: fc.subarray(harmless, { maxLength: 2 }),
  installed: fc.boolean(),
  // The step that changes the world. The ones before it must be free to share the import.
  changer: fc.constantFrom(0, 1),
});
const shapes = await fc.sample(shape, { seed, numRuns: effects.length });

function program(effect: Effect, { route, company, installed, changer }: (typeof shapes)[number]) {
  const parts = [...company, effect].map(({ setUp = "", value }) => `${setUp}\n${route(value)}`);
  // A file's own place is another in a library, so such code stays in the project.
  const folder = installed && !effect.value.includes("__file__") ? "site-packages/" : "";
  return {
    [`${folder}subject.py`]: [preamble, ...parts].join("\n"),
    "change.py": `${preamble}\nimport sys\nn = int(sys.argv[1])\n${effect.change ?? ""}`,
    ...definitions(`
      import json, subprocess
      ${importSubject}
      def python(*args):
          return subprocess.check_output([sys.executable, "-B", *args], text=True).strip()
      def link(n):
          @dg.asset(name=f"step{n}", deps=[f"step{n - 1}"] if n else [])
          def step():
              fresh = python("-c", "${importSubject}; print(repr(subject.VALUE))")
              note(json.dumps([repr(subject.VALUE), fresh]))
              if n == ${changer}: python("change.py", str(n))
          return step
      step0, step1, step2 = map(link, range(3))`),
  };
}

test.for([...effects.entries()].map(([index, effect]) => [effect.value, index] as const))(
  `%s (seed ${seed})`,
  async ([, index]) => {
    const [effect, drawn] = [effects[index]!, shapes[index]!];
    scratch.remove("out.txt", "world", "generated", "site-packages", "subject.py", "acme.py");
    scratch.write({ ...world, ...program(effect, drawn) });
    const { summary, steps, fork } = await scratch.run("*");
    expect([summary.state, steps.flatMap(({ error }) => error ?? [])]).toEqual(["succeeded", []]);

    const views = scratch.notes().map((line) => JSON.parse(line) as [string, string]);
    const [own, fresh] = [views.map(([view]) => view), views.map(([, view]) => view)];
    const kinds = new Set(fresh).size;
    // No two interpreters agree on the clock or on chance, and so no two steps may.
    if (kinds === 3) expect(new Set([...own, ...fresh]).size).toBe(6);
    else expect(own).toEqual(fresh);

    if (effect.change) expect(kinds).toBe(2);
    const named = /^(world|generated|acme|plugin)\S* changed /;
    // With no fork, a module may appear just as a spare imports, which then ends instead of running it.
    const cause =
      process.env.DAGLENS_FORK === "off" ? RegExp(`${named.source}|repeating it`) : named;
    if (!effect.shared) expect(fork.reason).toMatch(/^Importing /);
    else if (effect.change) expect(fork.reason).toMatch(cause);
    else expect(fork.point, fork.reason).toBe("code");
  },
);
