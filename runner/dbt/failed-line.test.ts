import { expect, test } from "vitest";
import { lineOfFailure } from "./failed-line.ts";

const wrapped = (sql: string) => `/* dbt */\n\n  create view v as (\n    ${sql}\n  );`;

/** The database blames the line of `compiled` with this number. */
function blamed(source: string, compiled: string, number: number) {
  const query = wrapped(compiled);
  const message = `Parser Error\n  LINE ${number + 3}: ${query.split("\n")[number + 2]}`;
  return lineOfFailure(source, { message, queries: ["begin", query] });
}

test("of equal lines, it is the one that the database counted to", () => {
  const sql = "select\n  a\nfrom x\nunion select\n  a\nfrom y";
  expect(blamed(`\r\n{{ config() }}\r\n${sql.replaceAll("\n", "\r\n")}`, sql, 5)).toBe(7);
});

test("a line that Jinja made is that of its template", () => {
  const source =
    "select\n{% for n in ns %}\n  sum({{ n }}) as total,\n{% endfor %}\n{{ star() }}\nfrom {{ ref('x') }}";
  const compiled = 'select\n  sum(a) as total,\n  sum(b) as total,\nc,\nd\nfrom "db"."x"';
  expect([3, 5, 6].map((line) => blamed(source, compiled, line))).toEqual([3, 5, 6]);
});

test("SQL that breaks off is blamed on its last line", () => {
  expect(blamed("select 1\nfrom x\nwhere\n", "select 1\nfrom x\nwhere", 4)).toBe(3);
});

test("a long line is found from the part that the database quotes", () => {
  const sql = "select 1,\nalpha, beta, gamma, delta";
  const message = "Binder Error\n  LINE 5: ... beta, gam...";
  expect(lineOfFailure(sql, { message, queries: [wrapped(sql)] })).toBe(2);
});

test("with no line to go by, it is where the quoted name stands, or else where the SQL begins", () => {
  const sql = "-- price\n{{ config() }}\nselect\n  prices,\n  price";
  expect(lineOfFailure(sql, { message: "invalid identifier 'PRICE'", queries: [] })).toBe(5);
  expect(lineOfFailure(sql, { message: "Out of memory", queries: [] })).toBe(3);
});
