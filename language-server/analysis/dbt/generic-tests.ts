/** The tests that a schema file lists, under the names that dbt makes up for them. */
import { entryOf, itemsOf, namedEntries, stringOf } from "../evaluator/read.ts";
import type { Value } from "../evaluator/values.ts";
import { isTemplate, isUnread, unread, type Data, type Mapping } from "../jinja/engine.ts";
import type { Place } from "../syntax/source.ts";
import { dataOf, mappingIn, textIn, textsIn } from "./data.ts";
import { pythonText } from "./python-text.ts";

export interface GenericTest {
  /** `unique`, or `dbt_utils.equality`. */
  macro: string;
  /** If it is given one. */
  name?: string;
  description?: string;
  column?: string;
  args: Mapping;
  /** Its arguments as they go into a name. They come from the YAML, where `1.0` is not `1`. */
  nameParts: string[];
  /** Not yet rendered. */
  config: Mapping;
  /** Its arguments that may call `ref` or `source`, as one template. */
  code: string;
  at: Place;
  whole: Place;
}

const configArguments = new Set(
  `severity tags enabled where limit warn_if error_if fail_calc store_failures store_failures_as
  meta database schema alias`.split(/\s+/),
);

export function testListOf(entry: Value | undefined): Value | undefined {
  return entryOf(entry, "data_tests") ?? entryOf(entry, "tests");
}

/** Those of a model or table itself, and then those of its columns. */
export function testsOf(own: Value | undefined, columns: Value[]): GenericTest[] {
  const ofColumns = columns.flatMap((column) => {
    const name = textIn(dataOf(entryOf(column, "name"))) ?? "";
    const quoted = dataOf(entryOf(column, "quote")) === true ? `"${name}"` : name;
    const tags = [column, entryOf(column, "config")].flatMap((each) =>
      textsIn(dataOf(entryOf(each, "tags"))),
    );
    return itemsOf(testListOf(column)).flatMap((test) => readTest(test, quoted, tags) ?? []);
  });
  return [...itemsOf(own).flatMap((test) => readTest(test, undefined, []) ?? []), ...ofColumns];
}

function readTest(
  test: Value,
  column: string | undefined,
  tags: string[],
): GenericTest | undefined {
  const [first] = namedEntries(test);
  const named = entryOf(test, "test_name");
  const label = named ?? first?.key ?? test;
  const macro = stringOf(label);
  if (macro === undefined) return undefined;
  const body = named ? test : first?.value;
  const { arguments: nested, ...written } = mappingIn(dataOf(body));
  const all: Mapping = { ...written, ...(column && { column_name: column }), ...mappingIn(nested) };
  const entries = Object.entries(all).filter(
    ([name]) => !/^(test_name|name|description|config)$/.test(name),
  );
  const args = Object.fromEntries(entries.filter(([name]) => !configArguments.has(name)));
  const nameParts = Object.keys(args)
    .filter((name) => name !== "model")
    .sort()
    .flatMap((name) => {
      const inner = entryOf(entryOf(body, "arguments"), name);
      if (name === "column_name" && column && !inner) return column;
      const value = inner ?? entryOf(body, name);
      return value && !isUnread(args[name]) ? namePartsOf(value) : unread;
    });
  const config = {
    ...Object.fromEntries(entries.filter(([name]) => configArguments.has(name))),
    ...mappingIn(all.config),
  };
  return {
    macro,
    name: textIn(all.name),
    description: textIn(all.description),
    column,
    args,
    nameParts,
    config: { ...config, tags: [...tags, ...textsIn(config.tags)] },
    code: templatesIn(args).join(" "),
    at: label.at,
    whole: test.at,
  };
}

function templatesIn(data: Data | undefined): string[] {
  if (typeof data !== "string")
    return typeof data === "object" && data ? Object.values(data).flatMap(templatesIn) : [];
  if (/^\s*(ref|source|var)\s*\([^]+\)\s*$/.test(data)) return [`{{ ${data} }}`];
  return isTemplate(data) ? [data] : [];
}

/** `subject` is the model's name, or for a table the names of its source and itself. */
export function testName(
  test: GenericTest,
  subject: { name: string; isSource: boolean },
): string | undefined {
  if (test.name !== undefined) return test.name;
  if (test.nameParts.some(isUnread)) return undefined;
  const [macro, ...namespace] = test.macro.split(".").reverse();
  const head = [...namespace, ...(subject.isSource ? ["source"] : []), macro, subject.name].join(
    "_",
  );
  return `${head}_${test.nameParts.map((part) => part.replace(/\W+/g, "_")).join("__")}`;
}

function namePartsOf(value: Value): string[] {
  const parts =
    value.kind === "dict"
      ? [...value.entries.values()].map((each) => each.value)
      : value.kind === "list"
        ? value.items
        : [value];
  return parts.map(pythonText);
}
