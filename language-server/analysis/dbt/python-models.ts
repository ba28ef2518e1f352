/** What a Python model reads, and its config. dbt takes these from the literals in its syntax. */
import { unread, type Data } from "../jinja/engine.ts";
import { textOf } from "../syntax/source.ts";
import type { Expression, ParsedFile } from "../syntax/tree.ts";
import { walk } from "../syntax/walk.ts";
import { readingOf, referenceOf, type CodeReading } from "./code.ts";
import { textIn } from "./data.ts";
import { dbtCalls } from "./macros.ts";
import type { Reference } from "./nodes.ts";
import type { DbtCall } from "./rendering.ts";

export function readPython({ body, flaw }: ParsedFile): CodeReading {
  const calls: DbtCall[] = [{ name: "config", args: [], keywords: { materialized: "table" } }];
  const spelledOut: Reference[] = [];
  walk(body, (node) => {
    if (node.kind !== "call" || node.callee.kind !== "attribute") return true;
    const { object, name } = node.callee;
    if (object.kind !== "name" || object.id !== "dbt" || !dbtCalls.has(name.id)) return true;
    const positional = node.args.filter((each) => !each.name).map(({ value }) => value);
    const keywords = node.args.flatMap((each) =>
      each.name ? [[each.name.id, literalOf(each.value)] as const] : [],
    );
    const call = {
      name: name.id,
      args: positional.map(literalOf),
      keywords: Object.fromEntries(keywords),
    };
    calls.push(call);
    const [reference, last] = [
      name.id === "config" ? undefined : referenceOf(call),
      positional.at(-1),
    ];
    const offset = reference && last ? textOf(last).lastIndexOf(reference.name) : -1;
    if (reference && last && offset >= 0) {
      const start = last.start + offset;
      const place = { source: last.source, start, end: start + reference.name.length };
      spelledOut.push({ ...reference, places: [place] });
    }
    return true;
  });
  return readingOf({ calls, gap: flaw?.reason }, spelledOut);
}

function literalOf(node: Expression | undefined): Data {
  switch (node?.kind) {
    case "none":
      return null;
    case "str":
    case "bool":
    case "int":
    case "float":
      return node.value;
    case "list":
    case "tuple":
    case "set":
      return node.items.map(literalOf);
    case "dict":
      return Object.fromEntries(
        node.entries.map(({ key, value }) => [textIn(literalOf(key)) ?? unread, literalOf(value)]),
      );
    default:
      return unread;
  }
}
