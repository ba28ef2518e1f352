/** Watched code behaves as it would unwatched, and steps find no trace of the watch. */
import { expect, test } from "vitest";
import { sharedProject } from "../support/fixtures.ts";
import { dedent, definitions } from "../support/project.ts";

const scratch = sharedProject();

const subject = dedent(`
  import enum, functools, inspect, sys, typing, warnings
  SEEN = []
  def see(value): SEEN.append(value); return value
  class Base:
      def name(self): return "base"
  class Child(Base):
      __hidden = see("mangled")
      def name(self): return super().name() + str(self.__hidden)
  class Colour(enum.Enum):
      red = see(1)
  def caller(): return sys._getframe(1).f_code.co_name
  def scope(a, /, *rest, callee=0, **named): return sorted(locals())
  def counter():
      while True: yield see("ticked")
  @functools.lru_cache(
      maxsize=see(2),
  )
  async def later(a: see("annotated") = see("default")): "Documented."
  twice = [lambda: see(1), lambda: see(1)]
  ticks = counter(); next(ticks)
  see((Child().name(), caller(), scope(1, *[2], callee=3, **{"self": 4}), f"{abs(-1)=}"))
  see((see("first"), dict(a=see("second"), **see({})), (kept := len("abc")), kept))
  with warnings.catch_warnings(record=True) as caught:
      warnings.warn("old")
  see(caught[0].lineno)
  for mistake in (lambda: 5 .real(), lambda: scope(), lambda: ("a"
          .upper()
          .index("b"))):
      try: mistake()
      except Exception as error: see((str(error), error.__traceback__.tb_next.tb_lineno))
  def view():
      functions = [see, Child.name, later.__wrapped__, *twice]
      codes = [(f.__code__.co_code.hex(), f.__code__.co_names, f.__code__.co_firstlineno) for f in functions]
      return [next(ticks), SEEN, codes, later.__doc__, inspect.getsource(later), later.__annotations__]`);

test.for(["", "from __future__ import annotations\n"])(
  "a step finds a module as Python leaves it, given %j",
  async (opening) => {
    scratch.remove("out.txt");
    scratch.write({
      "subject.py": opening + subject,
      ...definitions(`
        import subject
        @dg.asset
        def first(): note(subject.view())
        @dg.asset(deps=[first])
        def second(): note(subject.view())`),
    });
    const fresh = await scratch.script("import subject; print(subject.view())");
    // The second run takes the rewritten code from the cache.
    for (let turn = 0; turn < 2; turn++) {
      const { fork } = await scratch.run("*");
      expect(fork.point, fork.reason).toBe("code");
    }
    expect(scratch.notes()).toEqual([fresh, fresh, fresh, fresh]);
  },
);

test("a library that is not listed reads plain bytecode, before an obstacle and after it", async () => {
  scratch.remove("out.txt");
  scratch.write(
    definitions(`
      import dis
      def early(): return abs(1)
      BEFORE = dis.Bytecode(early).codeobj.co_names
      def late(): return abs(1)
      AFTER = dis.Bytecode(late).codeobj.co_names
      @dg.asset
      def only(): note([BEFORE, AFTER])`),
  );
  await scratch.run("*");
  expect(scratch.notes()).toEqual(["[('abs',), ('abs',)]"]);
});

test("steps inherit the variables that the launch's import set, as under Dagster", async () => {
  scratch.remove("out.txt");
  scratch.write(
    definitions(`
      import os, uuid
      BATCH = os.environ.setdefault("BATCH", str(uuid.uuid4()))
      @dg.asset
      def first(): note(BATCH)
      @dg.asset(deps=[first])
      def second(): note(BATCH)`),
  );
  await scratch.runPython(
    "-m",
    "dagster",
    "asset",
    "materialize",
    "-f",
    "definitions.py",
    "--select",
    "*",
  );
  await scratch.run("*");
  await scratch.run("*");
  const notes = scratch.notes();
  expect(notes.map((note) => notes.indexOf(note))).toEqual([0, 0, 2, 2, 4, 4]);
});
