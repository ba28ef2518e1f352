import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseExactly, stringifyExactly } from "../exact-numbers.ts";
import type { Json } from "../json.ts";
import { parseConfigYaml, writeConfigYaml } from "./yaml.ts";

test.each<[string, Json]>([
  ["10:30", 630],
  ["0120", 80],
  ["0189", "0189"],
  ["NO", false],
  ["n", "n"],
  ["1e3", "1e3"],
  ["1.5e+0", 1.5],
  ["2024-03-09", "2024-03-09"],
  ["1_000", 1000],
  ["-0x1F", -31],
  ["", null],
  ["'10:30'", "10:30"],
  ["!!str 5", "5"],
])("the scalar %j means %j", (text, value) => {
  expect(parseConfigYaml(`key: ${text}`)).toEqual({ ok: true, value: { key: value } });
});

test.each(["", "# only a comment\n", "\uFEFF", "---\n"])("%j is an empty config", (text) => {
  expect(parseConfigYaml(text)).toEqual({ ok: true, value: {} });
});

test("a mapping's own keys win over merged ones, and the first source over later ones", () => {
  const text =
    "\uFEFFa: &a {x: 1, y: 1}\r\nb: &b {y: 2, z: 2}\r\nc:\r\n  x: 3\r\n  <<: [*a, *b]\r\n";
  expect(parseConfigYaml(text)).toMatchObject({ value: { c: { x: 3, y: 1, z: 2 } } });
});

test("comments are kept from a file that Windows saved", () => {
  const earlier = "\uFEFFa: 1 # beside\r\n# two\r\n# lines\r\nb: 2\r\n";
  expect(writeConfigYaml({ a: 3, b: 2 }, earlier)).toBe("a: 3 # beside\n# two\n# lines\nb: 2\n");
});

const laughs = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &k${n + 1} [*k${n}, *k${n}]`);

test.each([
  ["a:\n\tb: 1", "Tabs are not allowed"],
  ["a:\u00A01\nb: 2", "non-breaking space"],
  ["a: *b", "No `&b` comes before"],
  ["a: 1\n---\nb: 2", "one YAML document"],
  ["a: !ENV HOME", "the tag `!ENV`"],
  ["- 1", "not a list"],
  ["1.0", "not the float 1.0"],
  ["a: [.nan]", "no `.nan`"],
  [["k0: &k0 1", ...laughs].join("\n"), "expands to more than"],
])("bad text %# is refused with its cause", (text, cause) => {
  expect(parseConfigYaml(text)).toMatchObject({
    ok: false,
    message: expect.stringContaining(cause),
  });
});

test.each([
  "",
  "# top\n\n# above\nkey: 1 # beside\n# end\n",
  "key: # beside\n  # inside\n  - 1 # first\n  - 2\n  # after\n",
  "key: | # header\n  text\n\n# end\n",
])("what is written reads back the same, with the comments of %j", async (earlier) => {
  const tricky = fc.constantFrom<Json>("10:30", "no", "0120", "", "~", "<<", "1.5", 1e-7, 1e21);
  const lines = fc.constantFrom<Json>("a\nb", "a\n\n", " a\nb\n", ["a\n\n", "b\n\n"]);
  const json = fc
    .oneof(tricky, lines, fc.jsonValue())
    .map((value) => parseExactly(JSON.stringify(value)));
  const property = fc.property(json, (key) => {
    const text = writeConfigYaml({ key }, earlier);
    expect(parseConfigYaml(text)).toEqual({ ok: true, value: { key } });
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ["1.0", "1.0", "1.0"],
  ["-0.0", "-0.0", "-0.0"],
  ["1.0e+3", "1000.0", "1000.0"],
  ["1.0e+30", "1e+30", "1.0e+30"],
  ["-.inf", "-1e999", "-.inf"],
  ["9007199254740993", "9007199254740993", "9007199254740993"],
  ["+9_007_199_254_740_993", "9007199254740993", "9007199254740993"],
  ["-0xFFFFFFFFFFFFFFFF", "-18446744073709551615", "-18446744073709551615"],
  ["!!int '9007199254740993'", "9007199254740993", "9007199254740993"],
])("%s is sent as %s, and written as %s", (text, sent, written) => {
  const parsed = parseConfigYaml(`a: ${text}`);
  expect(parsed.ok && stringifyExactly(parsed.value)).toBe(`{"a":${sent}}`);
  expect(parsed.ok && writeConfigYaml(parsed.value)).toBe(`a: ${written}\n`);
});
