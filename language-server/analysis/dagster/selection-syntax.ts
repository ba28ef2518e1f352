/** Parses Dagster's selection strings: `key:"a/*" and not group:raw`, `+orders*`. */
import type { Str } from "../evaluator/values.ts";
import { textOf, type Place } from "../syntax/source.ts";
import type { Key, Query } from "./model.ts";

interface Token {
  text: string;
  at: Place;
}

const tokenPattern = /"[^"]*"|[():=+]|[^\s():=+"]+/g;
const attributeNames = ["key", "group", "kind", "owner", "tag"] as const;
const unreadable: Query = { is: "unknown" };

export function parseSelection(source: Str, makeKey: (text: string, at: Place) => Key): Query {
  const { value: text, at } = source;
  // Only where the source spells the string out can a part of it be pointed at.
  const offset = textOf(at).indexOf(text);
  const placeOf = (start: number, length: number): Place =>
    offset < 0
      ? at
      : {
          source: at.source,
          start: at.start + offset + start,
          end: at.start + offset + start + length,
        };

  if (text === "*") return { is: "all" };
  const [, up = "", name, down = ""] = /^(\*|\+*)([\w./-]+)(\*|\+*)$/.exec(text) ?? [];
  if (name !== undefined) {
    const depthOf = (marks: string): number => (marks === "*" ? Infinity : marks.length);
    return around(
      { is: "keys", keys: [makeKey(name, placeOf(up.length, name.length))] },
      depthOf(up),
      depthOf(down),
    );
  }

  const tokens = [...text.matchAll(tokenPattern)].map((match): Token => {
    const quotes = Number(match[0].startsWith('"'));
    const inner = match[0].slice(quotes, match[0].length - quotes);
    return { text: inner, at: placeOf(match.index + quotes, inner.length) };
  });
  const take = (wanted: string): boolean =>
    tokens[0]?.text.toLowerCase() === wanted && !!tokens.shift();
  const takeDepth = (): number | undefined =>
    /^\d+$/.test(tokens[0]?.text ?? "") ? Number(tokens.shift()?.text) : undefined;

  const chain = (is: "or" | "and", operand: () => Query): Query => {
    let left = operand();
    while (take(is)) left = { is, left, right: operand() };
    return left;
  };
  const expression = (): Query => chain("or", () => chain("and", traversal));
  const traversal = (): Query => {
    if (take("not")) return { is: "minus", left: { is: "all" }, right: traversal() };
    const before = takeDepth();
    const upDepth = take("+") ? (before ?? Infinity) : 0;
    const of = primary();
    return around(of, upDepth, take("+") ? (takeDepth() ?? Infinity) : 0);
  };
  const primary = (): Query => {
    if (take("*")) return { is: "all" };
    const fn = (["roots", "sinks"] as const).find(take);
    if (take("(")) {
      const of = expression();
      return take(")") ? (fn ? { is: fn, of } : of) : unreadable;
    }
    const attribute = attributeNames.find(take);
    const value = attribute && take(":") ? tokens.shift() : undefined;
    if (!attribute || !value) return unreadable;
    if (attribute === "key" && !value.text.includes("*"))
      return { is: "keys", keys: [makeKey(value.text, value.at)], mayMiss: true };
    const suffix = take("=") ? `=${tokens.shift()?.text ?? ""}` : "";
    return { is: "attribute", name: attribute, value: value.text + suffix, at: value.at };
  };
  const query = expression();
  return tokens.length === 0 ? query : unreadable;
}

function around(of: Query, up: number, down: number): Query {
  const left: Query = up > 0 ? { is: "upstream", of, depth: up, includeSelf: true } : of;
  const right: Query = { is: "downstream", of, depth: down, includeSelf: true };
  return down === 0 ? left : up === 0 ? right : { is: "or", left, right };
}
