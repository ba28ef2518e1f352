/**
 * The search box of the lineage panel and the graph. A bare word finds keys that contain it. The
 * rest follows Dagster's selection syntax, and works on unsaved code with no Python running.
 */
import type { AssetKey } from "../../common/model/asset-key.ts";
import { assetLook } from "../../common/model/look.ts";
import type { Statuses } from "../host/live.ts";
import { reach, type AssetIndex, type AssetNode } from "./asset-index.ts";

type Matches = { keys: Set<AssetKey> } | { error: string };

const attributes = new Map<string, (node: AssetNode, statuses: Statuses) => string[]>([
  ["key", ({ key }) => [key]],
  ["group", ({ asset }) => [asset.group]],
  ["kind", ({ asset }) => asset.kinds],
  ["owner", ({ asset }) => asset.owners],
  ["tag", ({ asset }) => Object.entries(asset.tags).flatMap(([k, v]) => [k, `${k}=${v}`])],
  ["status", ({ key, asset }, all) => assetLook(asset, all.get(key)).words.split(/,? /)],
]);

// `2+` and `+2` are one token each, and quotes keep a value together.
const tokenPattern = /\d*\+\d*(?![\w"])|\d*\+|[(),]|(?:"[^"]*"?|[^\s(),+"])+/g;
const isStep = (token: string | undefined): token is string => /^\d*\+\d*$/.test(token ?? "");

class BadQuery extends Error {}

export function filterAssets(index: AssetIndex, statuses: Statuses, query: string): Matches {
  const found = [...query.matchAll(tokenPattern)];
  const tokens = found.map(([text]) => text);
  let at = 0;
  const take = (...words: string[]): boolean =>
    words.includes(tokens[at]?.toLowerCase() ?? "") && ++at > 0;
  const where = (test: (node: AssetNode) => boolean): Set<AssetKey> =>
    new Set([...index.values()].filter(test).map(({ key }) => key));

  function either(): Set<AssetKey> {
    let keys = both();
    while (take("or", ",")) keys = new Set([...keys, ...both()]);
    return keys;
  }

  function both(): Set<AssetKey> {
    let keys = negation();
    while (at < tokens.length && !["or", ",", ")"].includes(tokens[at]?.toLowerCase() ?? "")) {
      take("and");
      const others = negation();
      keys = new Set([...keys].filter((key) => others.has(key)));
    }
    return keys;
  }

  function negation(): Set<AssetKey> {
    if (!take("not")) return traversal();
    const excluded = negation();
    return where(({ key }) => !excluded.has(key));
  }

  function traversal(): Set<AssetKey> {
    const up = steps();
    const keys = atom(up > 0 || isStep(tokens[at + 1]));
    // In `a +b`, the plus belongs to b.
    const down = query[(found[at]?.index ?? 0) - 1] === " " ? 0 : steps();
    const upstream = reach(index, keys, "upstream", up);
    return new Set([...upstream, ...keys, ...reach(index, keys, "downstream", down)]);
  }

  function steps(): number {
    const token = tokens[at];
    if (!isStep(token)) return 0;
    at++;
    return token === "+" ? Infinity : Number(token.replace("+", ""));
  }

  function atom(preferExact: boolean): Set<AssetKey> {
    if (take("(")) {
      const keys = either();
      if (!take(")")) throw new BadQuery("A closing bracket is missing.");
      return keys;
    }
    const token = tokens[at++];
    if (token === undefined || /^[),]$/.test(token)) throw new BadQuery("A name is missing.");
    const text = token.replaceAll('"', "");
    const [, name, value = ""] = /^(\w+):(.*)$/.exec(token) ?? [];
    if (name === undefined) {
      if (preferExact && index.has(text as AssetKey)) return new Set([text as AssetKey]);
      return where(({ key }) => matches(`*${text}*`, key));
    }
    const valuesOf = attributes.get(name);
    if (!valuesOf) {
      throw new BadQuery(`There is no filter "${name}". Use ${[...attributes.keys()].join(", ")}.`);
    }
    const pattern = value.replaceAll('"', "");
    return where((node) => valuesOf(node, statuses).some((each) => matches(pattern, each)));
  }

  try {
    const keys = either();
    return at < tokens.length ? { error: "An opening bracket is missing." } : { keys };
  } catch (error) {
    if (error instanceof BadQuery) return { error: error.message };
    throw error;
  }
}

/** `*` stands for any text, and case is ignored. */
function matches(pattern: string, value: string): boolean {
  const text = value.toLowerCase();
  const [first = "", ...middle] = pattern.toLowerCase().split("*");
  const last = middle.pop();
  if (last === undefined) return text === first;
  let from = first.length;
  for (const part of middle) {
    from = text.indexOf(part, from);
    if (from < 0) return false;
    from += part.length;
  }
  return text.startsWith(first) && text.slice(from).endsWith(last);
}
