/** The engine's limits. test/analysis/jinja.test.ts holds its results to Jinja's. */
import { expect, test } from "vitest";
import { tools } from "../../open.ts";

const { renderJinja } = tools;
const doubled = (first: string, next: string, times: number) =>
  `{% set x = ${first} %}${`{% set x = ${next} %}`.repeat(times)}`;
const hugeText = `${doubled("'a' * 1000", "x + x", 18)}{{ x | length }}`;

test.for([
  ["a text of 250 MB", hugeText],
  ["a list that holds another a billion times", `${doubled("[1]", "[x, x]", 30)}{{ take(x) }}`],
  [
    "a list that holds one text many times",
    `${doubled("['a' * 9000000]", "[x, x]", 10)}{{ take(x) }}`,
  ],
  ["a template that a function renders", "{{ inner() }} "],
])("%s is refused, and the next template is rendered", ([, template]) => {
  const scope = { take: () => "", inner: () => JSON.stringify(renderJinja(hugeText, {})) };
  for (let turn = 0; turn < 2; turn++) {
    expect(renderJinja(template!, scope)).toHaveProperty("error");
    expect(renderJinja("{{ ('a' * 9000000) | length }}", {})).toEqual({ value: 9_000_000 });
  }
});

test("a mapping whose order cannot be told is not gone through", () => {
  expect(renderJinja("{{ {key: 1, 'a': 2} | first }}", { key: "z" })).toHaveProperty("error");
});
