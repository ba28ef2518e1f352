import * as fc from "fast-check";
import { expect, test } from "vitest";
import { maxAnswerLength, Pages } from "./pages.ts";

interface Note {
  at: string;
  shown: number;
  total: number;
  cursor: string;
}

/** Puts the whole answer together again, as a caller could, and checks the size of each part. */
function readAll(answer: object) {
  const pages = new Pages(Infinity);
  const parse = (text: string) => {
    expect(text.length).toBeLessThanOrEqual(maxAnswerLength);
    return JSON.parse(text);
  };
  const { more: notes = [], ...whole } = parse(pages.first(answer));
  let calls = 1;
  for (const { at, cursor, shown } of notes as Note[]) {
    const { value, from, more = [] } = parse(pages.next(cursor));
    expect(from).toBe(shown);
    const path = at.split(/[.[\]]+/).filter(Boolean);
    const last = path.pop();
    const holder = path.reduce((inner, name) => inner[name], whole);
    if (last === undefined) Object.assign(whole, value);
    else if (typeof value === "string") holder[last] = holder[last].slice(0, -1) + value;
    else if (Array.isArray(value)) holder[last].push(...value);
    else Object.assign(holder[last], value);
    notes.push(...more);
    calls += 1;
  }
  return { whole, calls };
}

const range = (length: number) => Array.from({ length }, (_, index) => index);

test("a short answer is left as it is", () => {
  expect(new Pages().first({ assets: ["a"], none: undefined })).toBe('{"assets":["a"]}');
});

test.each([
  ["5,000 assets", { assets: range(5_000).map((n) => ({ key: `table_${n}`, deps: ["a", "b"] })) }],
  ["a huge line", { lines: [{ text: 'é"😀\n\u0001'.repeat(30_000) }, { text: "the end" }] }],
  ["a wide table", { rows: range(20).map(() => range(2_000).map((n) => `cell ${n}`)) }],
  ["many fields", { tags: Object.fromEntries(range(5_000).map((n) => [`tag_${n}`, n])) }],
  ["deep nesting", range(60).reduce<object>((inner) => ({ a: inner, b: "x".repeat(500) }), {})],
])("%s is cut, and can be read to its end", (_, answer) => {
  const { whole, calls } = readAll(answer);
  expect(whole).toEqual(answer);
  expect(calls).toBeGreaterThan(1);
  expect(calls).toBeLessThan(JSON.stringify(answer).length / 1_000);
});

test("a long field leaves room for the short ones, and a long item for the next", () => {
  const answer = { lines: ["x".repeat(1e6), "second"], summary: "last" };
  expect(JSON.parse(new Pages().first(answer))).toEqual({
    lines: [expect.stringMatching(/^x{1000,}…$/), "second"],
    summary: "last",
    more: [{ at: "lines[0]", shown: expect.any(Number), total: 1e6, cursor: "1.0" }],
  });
});

test("any answer stays within the bound, and loses nothing", async () => {
  const text = fc.tuple(fc.string({ unit: "binary", maxLength: 4 }), fc.nat(3_000));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(
        fc.integer(),
        fc.constant(null),
        text.map(([unit, times]) => unit.repeat(times)),
      ),
      fc.array(tie("value"), { maxLength: 8 }),
      fc.dictionary(fc.stringMatching(/^f[a-z]{1,6}$/), tie("value"), { maxKeys: 8 }),
    ),
  }));
  await fc.assert(
    fc.property(value, value, (first, second) => {
      expect(readAll({ first, second }).whole).toEqual({ first, second });
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a huge name is cut too", () => {
  const answer = { tags: { ["\u0001".repeat(1e5)]: "x".repeat(1e5) } };
  expect(new Pages().first(answer).length).toBeLessThanOrEqual(maxAnswerLength);
});

test("an old cursor is refused", () => {
  const pages = new Pages(2);
  for (let turn = 0; turn < 3; turn++) pages.first({ text: "x".repeat(1e5) });
  expect(pages.next("3.0")).toContain("xxx");
  expect(() => pages.next("1.0")).toThrow("There is no such cursor");
});
