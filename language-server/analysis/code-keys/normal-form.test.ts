import { expect, test } from "vitest";
import { pythonParser } from "../../open.ts";
import { Source } from "../syntax/source.ts";
import { pythonFile } from "./pieces.ts";

async function formOf(text: string) {
  const parsed = (await pythonParser())(new Source("/a.py", text));
  expect(parsed.flaw).toBeUndefined();
  return pythonFile(parsed).pieces.map((piece) => piece.form());
}

test.each([
  ["x = f(a, b)  # why", "x=f(\n  a,  # first\n  b,\n)"],
  [`x = 'it\\'s'`, `x = "it's"`],
  ['x = "a b"', 'x = (\n  "a "\n  "b"\n)'],
  ['x = "a\\\\d"', "x = r'a\\d'"],
  ['x = """a\nb"""', 'x = """a\r\nb"""'],
  [`x = f'{a["k"]+1} {b!r:>{n}}'`, `x = f"{a['k'] + 1} " f"{b!r:>{n}}"`],
  ["x = a.b().c() + 1", "x = (\n  a.b()\n  .c()\n  + 1\n)"],
  ["x = a + \\\n  b", "x = a + b"],
  ["x = 1, 2", "x = (\n  1,\n  2,\n)"],
  ["x = [a]", "x = [\n  a,\n]"],
  ["x = 0XFF", "x = 0xff"],
  ["def f(a): return a; pass", "def f(\n\ta,\n):\n\n\treturn (a)\n\tpass"],
  ["if a and b:\n  c()\nelse: d()", "if (\n    a\n    and b\n):\n    c()\nelse:\n    d()"],
  ["for a in b or c: pass", "for a in (b or c):\n  pass"],
  ["def f():\n  from a import b, c", "def f():\n  from a import (\n  b,\n  c,\n)"],
  ["x = {'a': b if c else d}", "x = {\n'a': (\nb if c else d\n),\n}"],
])("%j is only another layout of %j", async (one, other) => {
  expect(await formOf(one)).toEqual(await formOf(other));
});

test.each([
  ["x = f((a,))", "x = f((a))"],
  ["x = (a,)", "x = (a)"],
  ["x = y[a,]", "x = y[a]"],
  ["x = f((lambda a, b: 1,))", "x = f((lambda a, b: 1))"],
  ["x = f((a, b))", "x = f(a, b)"],
  ["x = (a + b) * c", "x = a + b * c"],
  ["x = a in (b or c)", "x = a in b or c"],
  ["x = (a for a in b)", "x = [a for a in b]"],
  ["x = b'a'", "x = b'b'"],
  ["x = b'a'", "x = 'a'"],
  ["x = '\\N{DASH}'", "x = '\\\\N{DASH}'"],
  ["x = 'a # b'", "x = 'a # c'"],
  ["x = 9007199254740993", "x = 9007199254740992"],
  ["x = 1", "x = 1.0"],
  ["x = 1j", "x = 2j"],
  [`x = f"{a["b  c"]}"`, `x = f"{a["b c"]}"`],
  ["x = f'{a=}'", "x = f'{a = }'"],
  ["x = f'{{a}}'", "x = f'{a}'"],
  ["def f(): pass", "async def f(): pass"],
  ["async def f(): (await a).b", "async def f(): await a.b"],
  ["def f(a, /): pass", "def f(a): pass"],
  ["assert a", "a"],
  ["assert (a, b)", "assert a, b"],
  ["if a:\n  b\n  c", "if a:\n  b\nc"],
  ["if a:\n  if b:\n    c\n  d", "if a:\n  if b:\n    c\n    d"],
  ["if a:\n  if b: c; d", "if a:\n  if b: c\n  d"],
  ["if a:\n  if (lambda: b)(): c; d", "if a:\n  if (lambda: b)(): c\n  d"],
  ["if a:\n  if b: c = lambda: 1; d", "if a:\n  if b: c = lambda: 1\n  d"],
  ["match a:\n  case (1,): b", "match a:\n  case (1): b"],
  ["match a:\n  case [1, c]: b", "match a:\n  case [2, c]: b"],
])("%j is not %j", async (one, other) => {
  expect(await formOf(one)).not.toEqual(await formOf(other));
});
