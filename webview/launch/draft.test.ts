import { expect, test } from "vitest";
import type { ConfigField, ConfigType } from "../../common/model/config/schema.ts";
import { stringifyExactly } from "../../common/model/exact-numbers.ts";
import type { JsonObject } from "../../common/model/json.ts";
import { rebased, withValue } from "./config-edit.ts";
import { draftOf, errorsOf, rebasedDraft, withField, withYaml } from "./draft.ts";
import { fieldText, fieldValue } from "./field-text.ts";
import { planForm } from "./form-plan.ts";
import { refitted } from "./refit.ts";

const int: ConfigType = { kind: "scalar", scalar: "int", fromEnv: true };

/** A name that ends in `?` is optional. */
function shape(
  types: Record<string, ConfigType>,
  kind: "shape" | "selector" = "shape",
): ConfigType {
  const fields = Object.entries(types).map(([name, type]): ConfigField => ({
    name: name.replace("?", ""),
    type,
    required: !name.endsWith("?"),
  }));
  return { kind, fields, open: false };
}

const schema = shape({
  "execution?": shape({
    "config?": shape(
      { "in_process?": shape({ "tries?": int }), "multiprocess?": shape({}) },
      "selector",
    ),
  }),
  ops: shape({
    "plain?": shape({ "config?": { kind: "any" } }),
    "tuned?": shape({ "config?": shape({ "retry?": shape({ delay: int }) }) }),
    report: shape({ ops: shape({ top: shape({ config: shape({ "skip?": int, limit: int }) }) }) }),
  }),
  "resources?": shape({ "db?": shape({ "config?": shape({ "port?": int }) }) }),
});
const limit = ["ops", "report", "ops", "top", "config", "limit"];

function outline(config: JsonObject) {
  return planForm(schema, config).map(({ title, fields, advanced }) => {
    const labels = fields.map(({ label, required }) => label + (required ? "*" : ""));
    return `${advanced ? "(advanced) " : ""}${title}: ${labels.join(" ")}`;
  });
}

test("the form is flat, with what is required first", () => {
  expect(outline({})).toEqual([
    "report.top: limit* skip",
    "(advanced) execution: config",
    "tuned: retry.delay",
    "(advanced) db: port",
  ]);
});

test("a choice shows its own fields, and outlasts their being emptied", () => {
  const path = ["execution", "config", "in_process", "tries"];
  const emptied = withValue(schema, withValue(schema, {}, path, 2), path, undefined);
  expect(emptied).toEqual({ execution: { config: { in_process: {} } } });
  expect(outline(emptied)).toContain("(advanced) execution: config in_process.tries");
});

test("a field writes its levels of YAML, and takes them away again", () => {
  const filled = withField(schema, draftOf({}), { path: limit, value: 3 });
  expect(withYaml(draftOf({}), filled.yaml).config).toEqual({
    ops: { report: { ops: { top: { config: { limit: 3 } } } } },
  });
  expect(errorsOf(schema, filled)).toEqual([]);
  const emptied = withField(schema, filled, { path: limit, value: undefined });
  expect(emptied.yaml).toBe("");
  expect(errorsOf(schema, emptied)).toMatchObject([{ path: limit, missing: true }]);
});

test("the YAML's comments outlast a field that is emptied and filled again", () => {
  const preset = (port: number) => `# For the staging cluster

resources:
  db:
    config:
      # Through the tunnel
      port: ${port} # not the default

ops:
  plain:
    config:
      - east # first
      # since March
      - west

# The end
`;
  const path = ["resources", "db", "config", "port"];
  const loaded = withYaml(draftOf({}), preset(5433));
  const edited = withField(schema, loaded, { path, value: 5434 });
  expect(edited.yaml).toBe(preset(5434));
  const emptied = withField(schema, edited, { path, value: undefined });
  expect(emptied.yaml).not.toContain("tunnel");
  expect(withField(schema, emptied, { path, value: 1 }).yaml).toContain(
    "# Through the tunnel\n      port: 1 # not the default",
  );
});

test("text that is no value blocks a launch until it is repaired", () => {
  const valid = withField(schema, draftOf({}), { path: limit, value: 3 });
  expect(errorsOf(schema, withYaml(valid, "ops: ["))).toMatchObject([
    { message: expect.stringMatching(/^Line 1/) },
  ]);
  const broken = withField(schema, valid, { path: limit, value: 3, fault: "Unclosed" });
  expect(errorsOf(schema, broken)).toMatchObject([{ path: limit, message: "Unclosed" }]);
  expect(errorsOf(schema, withField(schema, broken, { path: limit, value: 4 }))).toEqual([]);
});

test.each([
  ["int", "9007199254740993", "9007199254740993"],
  ["int", "1e3", "1000"],
  ["float", "1.", "1.0"],
] as const)("in a field for %s, %s is sent as %s", (scalar, typed, sent) => {
  const only = shape({ value: { kind: "scalar", scalar, fromEnv: true } });
  const draft = withField(only, draftOf({}), { path: ["value"], value: fieldValue(scalar, typed) });
  expect(errorsOf(only, draft)).toEqual([]);
  expect([draft.yaml, fieldText(draft.config.value!)]).toEqual([`value: ${sent}\n`, sent]);
  expect(stringifyExactly(withYaml(draft, draft.yaml).config)).toBe(`{"value":${sent}}`);
});

test("a long integer is one value, and no mapping to merge another into", () => {
  const [typed, from, to] = ["9007199254740993", "1", "{id: 2}"].map(
    (text) => withYaml(draftOf({}), `limit: ${text}`).config,
  );
  expect(stringifyExactly(rebased(typed, from, to))).toBe('{"limit":9007199254740993}');
});

test("another partition brings its own values, and the user's edits stay", () => {
  const [monday, tuesday] = [
    { load: { day: "mon", limit: 1 } },
    { load: { day: "tue", limit: 1, extra: true } },
  ];
  expect(rebased({ load: { day: "mon", limit: 9 } }, monday, tuesday)).toEqual({
    load: { day: "tue", limit: 9, extra: true },
  });
});

test("another partition waits for half-typed YAML, and does not replace it", () => {
  const [monday, tuesday] = [{ day: "mon" }, { day: "tue" }];
  const typing = withYaml(draftOf(monday), "day: mon\nids: [1, 2");
  expect(rebasedDraft(typing, monday, tuesday)).toBeUndefined();
  const typed = withYaml(typing, `${typing.yaml}]`);
  expect(rebasedDraft(typed, monday, tuesday)?.config).toEqual({ day: "tue", ids: [1, 2] });
});

test("a value whose field has gone is set aside, but a slip that was typed stays an error", () => {
  const [before, after] = [shape({ "a?": int, "b?": int }), shape({ "a?": int })];
  const { draft, strays } = refitted(draftOf({ a: 1, b: 2, slip: 3 }), [], after, before);
  expect([draft.config, strays]).toEqual([{ a: 1, slip: 3 }, [{ path: ["b"], value: 2 }]]);
  expect(refitted(draft, strays, before, after)).toMatchObject({
    draft: { config: { a: 1, b: 2, slip: 3 } },
    strays: [],
  });
});

test("half-typed text does not hold up a form that has lost its field", () => {
  const before = shape({ "a?": int, "b?": int });
  const typing = withField(before, draftOf({}), { path: ["b"], value: undefined, fault: "Open" });
  const after = shape({ "a?": int });
  expect(errorsOf(after, refitted(typing, [], after, before).draft)).toEqual([]);
});
