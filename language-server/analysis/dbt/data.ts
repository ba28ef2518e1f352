/** Reads plain data leniently: whatever is not of the asked kind counts as left out. */
import { namedEntries } from "../evaluator/read.ts";
import type { Value } from "../evaluator/values.ts";
import { isMapping, unread, type Data, type Mapping } from "../jinja/engine.ts";

export const mappingIn = (data: Data | undefined): Mapping => (isMapping(data) ? data : {});

export const textIn = (data: Data | undefined): string | undefined =>
  typeof data === "string" || typeof data === "number" ? String(data) : undefined;

/** dbt takes a lone item for a list of one. */
export const listIn = (data: Data | undefined): Data[] => [data ?? []].flat(1);

export const textsIn = (data: Data | undefined): string[] =>
  listIn(data).flatMap((item) => textIn(item) ?? []);

// Aliases can make a small YAML file stand for billions of values.
const maxValues = 200_000;

// dbt renders these later, or never.
const deferred = /^\+?(pre|post)[-_]hook$|^(vars|on-run-(start|end)|query-comment|description)$/;

/** A parsed YAML value as data. `render` is given each text that dbt renders as it reads the file. */
export function dataOf(
  value: Value | undefined,
  render?: (text: string) => Data,
  budget = { left: maxValues },
): Data {
  if (budget.left-- < 0) return unread;
  switch (value?.kind) {
    case undefined:
    case "none":
      return null;
    case "str":
      return render ? render(value.value) : value.value;
    case "bool":
    case "int":
    case "float":
      return value.value;
    case "list":
      return value.items.map((item) => dataOf(item, render, budget));
    case "dict":
      return Object.fromEntries(
        namedEntries(value).map(({ name, value: item }) => [
          name,
          dataOf(item, deferred.test(name) ? undefined : render, budget),
        ]),
      );
    default:
      return unread;
  }
}
