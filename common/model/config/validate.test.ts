import { expect, test } from "vitest";
import type { Json } from "../json.ts";
import { scaffoldConfig } from "./scaffold.ts";
import type { ConfigField, ConfigType, Scalar } from "./schema.ts";
import { validateConfig } from "./validate.ts";

const scalar = (scalar: Scalar, fromEnv = false): ConfigType => ({
  kind: "scalar",
  scalar,
  fromEnv,
});
const shape = (...fields: ConfigField[]): ConfigType => ({ kind: "shape", fields, open: false });
const field = (name: string, type: ConfigType, more: Partial<ConfigField> = {}) => ({
  name,
  type,
  required: true,
  ...more,
});
const messages = (type: ConfigType, value: Json) =>
  validateConfig(type, value).map(({ message }) => message);

const config = shape(
  field("table", scalar("string", true)),
  field("speed", { kind: "enum", name: "Speed", values: ["FAST", "SAFE"] }),
  field(
    "rows",
    { kind: "nullable", of: scalar("int") },
    { required: false, default: 0, constraints: { gt: 0, notNull: true } },
  ),
  field("schema", scalar("string"), { required: false, attribute: "schema_name" }),
);
const op = shape(field("config", config));
const valid = { table: "orders", speed: "FAST" };

test("each missing value is named by its whole path", () => {
  expect(validateConfig(op, {})).toEqual([
    {
      path: ["config", "table"],
      message: "`table` is required. It must be a string.",
      missing: true,
    },
    {
      path: ["config", "speed"],
      message: "`speed` is required. It must be one of `FAST` or `SAFE`.",
      missing: true,
    },
  ]);
});

test.each<[Json, string]>([
  [{ rows: "30" }, '`rows` must be an integer, not the string "30". Leave out the quotes.'],
  [{ rows: null }, "`rows` must be an integer, not null."],
  [{ rows: -1 }, "`rows` must be greater than 0."],
  [
    { speed: "fast" },
    '`speed` must be one of `FAST` or `SAFE`, not the string "fast". Did you mean `FAST`?',
  ],
  [{ schema_name: "main" }, "The config has no `schema_name`. Config uses its alias, `schema`."],
  [{ colour: "red" }, "The config has no `colour`. Expected `table`, `speed`, `rows` or `schema`."],
])("%j is explained", (change, message) => {
  expect(messages(config, { ...valid, ...(change as object) })).toEqual([message]);
});

test("a misspelt or misplaced field is not also called missing", () => {
  expect(messages(config, { tabel: "orders", speed: "FAST" })).toEqual([
    "The config has no `tabel`. Did you mean `table`?",
  ]);
  expect(messages(op, { table: "orders" })).toEqual([
    "The config has no `table`. It belongs under `config`.",
  ]);
});

test("a variable, and a default that breaks its own limit, are accepted", () => {
  expect(messages(config, { ...valid, table: { env: "TABLE" }, rows: 0 })).toEqual([]);
});

test("a scaffold keeps what is there, and is valid", () => {
  const filled = scaffoldConfig(op, { config: { rows: 5 } });
  expect(filled).toEqual({ config: { rows: 5, table: "", speed: "FAST" } });
  expect(messages(op, filled)).toEqual([]);
});
