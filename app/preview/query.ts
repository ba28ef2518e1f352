/** Reads the sorts, filters and columns that a person or a program asks for by name. */
import type { TableCopy } from "../../common/model/table-copy.ts";
import type { Filter, Sort } from "../../common/model/table-view.ts";
import { refusal } from "../../common/protocol/problem-error.ts";

type Named = Pick<TableCopy, "asset"> & { columns: { name: string }[] };

const operators: Record<string, Filter["test"] | undefined> = {
  "==": "=",
  "~": "contains",
  "!~": "lacks",
  "is null": "null",
  "is not null": "not null",
};

/** `#3` is the third column, for one whose name is empty or taken twice. */
export function columnNamed({ asset, columns }: Named, name: string): number {
  const names = columns.map((column) => column.name);
  const [first, ...others] = names.flatMap((each, position) => (each === name ? position : []));
  if (first !== undefined && others.length === 0) return first;
  if (first !== undefined) {
    const numbers = [first, ...others].map((position) => `#${position + 1}`);
    throw refusal("column-ambiguous", { asset, column: name, numbers });
  }
  const number = Number(/^#(\d+)$/.exec(name)?.[1]);
  if (number >= 1 && number <= names.length) return number - 1;
  throw refusal("unknown-column", { asset, column: `"${name}"` }, { given: name, choices: names });
}

/** Names between commas, or one name that has commas of its own. */
export function parseColumns(table: Named, text: string): number[] {
  return (has(table, text) ? [text] : text.split(",")).map((name) =>
    columnNamed(table, has(table, name) ? name : name.trim()),
  );
}

/** `price`, or `price:desc`. */
export function parseSort(table: Named, text: string): Sort {
  const [, name = text, direction] = has(table, text)
    ? []
    : (/^(.*):(asc|desc)$/is.exec(text) ?? []);
  return { column: columnNamed(table, name), descending: direction?.toLowerCase() === "desc" };
}

/** `price>=10`, `city~ro` or `note is null`. A column's name may itself hold an operator. */
export function parseFilter(table: Named, text: string): Filter {
  const readings = [...text.matchAll(/[!<>=]=|!?~|[<>=]|(?<=\s)is (not )?null\s*$/gi)].map(
    ({ 0: operator, index }) => {
      const before = text.slice(0, index);
      const name = has(table, before) ? before : before.trim();
      return { name, operator, value: text.slice(index + operator.length).trim() };
    },
  );
  const reading = readings.findLast(({ name }) => has(table, name)) ?? readings[0];
  if (!reading) throw refusal("filter-unreadable", { filter: text });
  const { name, operator, value } = reading;
  return {
    column: columnNamed(table, name),
    test: operators[operator.trim().toLowerCase()] ?? (operator as Filter["test"]),
    value: /^(["'])(.*)\1$/s.exec(value)?.[2] ?? value,
  };
}

function has({ columns }: Named, name: string): boolean {
  return columns.some((column) => column.name === name);
}
