import { expect, test } from "vitest";
import { marked, placeNames } from "../../testing/markers.ts";
import { locationOf } from "../../features/core/server.ts";
import { occurrencesOf, scopesOf } from "./scopes.ts";
import { spanOf } from "./source.ts";

test.each([
  "assert «x», f'{«x»!r:{«x»}}'",
  "raise «x» from «x»",
  "print >> «x», «x»",
  "type Y = «x»",
  "try: pass\nexcept* «x» as «x»: «x»",
  "with («x» as a, «x» as (b, «x»)): pass",
  "match «x»:\n  case «x»(x=1) | [«x».x, {«x».y: 1}]: pass\n  case a, «x».b: pass",
  "def f(a):\n  match a:\n    case [1, *x]: return x",
  "def f(a):\n  match a:\n    case A(b=x): return x",
  "def f(x: «x» = «x») -> «x»:\n  return x, lambda: x",
  "def f():\n  global «x»\n  «x» = g(x=«x».x)",
  "def f():\n  import x.y\n  def g():\n    nonlocal x\n    x = 1",
  "def f():\n  try: pass\n  except E as x: return x",
  "class A(«x», x=1):\n  x = 1\n  y = x\n  def f(self): return «x»",
  "y = [x for x in «x» if x], [(«x» := a) for a in b], {**«x»}, a[*«x»], (*«x»,)",
  "async def f():\n  async for a in await «x»: yield «x»",
])("the module's variable is found in %j", async (source) => {
  const { workspace, cursor, expected } = await marked(`‸«x» = 1\n${source}`);
  const file = workspace.parsed(cursor[0])!;
  const found = occurrencesOf(file, scopesOf(file).module, "x");
  expect(placeNames(found.map(({ name }) => locationOf(spanOf(name))))).toEqual(expected);
});
