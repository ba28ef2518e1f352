/** `AssetSelection`, and all that Dagster accepts in its place. */
import type { Behaviour, Evaluator } from "../evaluator/evaluator.ts";
import { booleanOf, given, positionals, stringOf, unwrapped } from "../evaluator/read.ts";
import { isSequence, native, type Call, type Model, type Value } from "../evaluator/values.ts";
import { numberAt, type Models } from "../python/models.ts";
import type { Place } from "../syntax/source.ts";
import { keysOf } from "./dependencies.ts";
import { keyFromUserString, partsOf } from "./keys.ts";
import type { Query, Selection } from "./model.ts";
import { returning } from "./modelling.ts";
import { parseSelection } from "./selection-syntax.ts";

const selection = (query: Query, at: Place): Selection => ({ kind: "selection", query, at });

const allChecks: Query = { is: "checks", of: { is: "all" } };

/** A missing selection is everything. */
export function selectionOf(run: Evaluator, value: Value | undefined, at: Place): Selection {
  return selection(value ? queryOf(run, value) : { is: "all" }, value?.at ?? at);
}

function queryOf(run: Evaluator, written: Value): Query {
  const value = unwrapped(written);
  if (value.kind === "selection") return value.query;
  if (value.kind === "str")
    return parseSelection(value, (text, at) => keyFromUserString(run, text, at));
  if (!isSequence(value)) return keysQuery(run, [value]);
  const isText = value.items.some((item) => stringOf(item) !== undefined);
  const query = isText
    ? anyOf(value.items.map((item) => queryOf(run, item)))
    : keysQuery(run, value.items);
  return value.gap ? anyOf([query, { is: "unknown" }]) : query;
}

function keysQuery(run: Evaluator, values: Value[]): Query {
  const all = values.flatMap((value) =>
    value.kind === "str" ? keyFromUserString(run, value.value, value.at) : keysOf(run, value),
  );
  const keys = all.filter((key) => key.kind === "key");
  return keys.length === all.length
    ? { is: "keys", keys }
    : anyOf([{ is: "keys", keys }, { is: "unknown" }]);
}

/** Balanced, so that a long list does not nest deeply. */
function anyOf(queries: Query[]): Query {
  if (queries.length <= 1) return queries[0] ?? { is: "nothing" };
  const half = queries.length >> 1;
  return { is: "or", left: anyOf(queries.slice(0, half)), right: anyOf(queries.slice(half)) };
}

const from =
  (read: (run: Evaluator, call: Call) => Query): Model =>
  (run, call) => {
    const plain = read(run, call);
    const withSources = booleanOf(given(call, "include_sources"));
    const query = withSources ? { ...plain, withSources } : plain;
    return selection(call.gap ? anyOf([query, { is: "unknown" }]) : query, call.at);
  };

function attribute(
  name: (Query & { is: "attribute" })["name"],
  value: string | undefined,
  at: Place,
): Query {
  return value === undefined ? { is: "unknown" } : { is: "attribute", name, value, at };
}

const eachOf = (name: "group" | "kind" | "owner" | "tag"): Model =>
  from((_, call) =>
    anyOf(positionals(call).map((value) => attribute(name, stringOf(value), value.at))),
  );

const byKeys = from((run, call) => keysQuery(run, positionals(call)));
const coerced = from((run, call) => queryOf(run, call.args[0]?.value ?? call));

export const selectionConstructors: Models = {
  all: from(() => ({ is: "all" })),
  all_asset_checks: from(() => allChecks),
  assets: byKeys,
  keys: byKeys,
  checks: from(() => ({ is: "checks", of: { is: "nothing" } })),
  checks_for_assets: from((run, call) => ({ is: "checks", of: keysQuery(run, positionals(call)) })),
  groups: eachOf("group"),
  kind: eachOf("kind"),
  owner: eachOf("owner"),
  tag_string: eachOf("tag"),
  tag: from((_, call) => {
    const [key, value] = [stringOf(given(call, "key", 0)), stringOf(given(call, "value", 1))];
    return attribute(
      "tag",
      key === undefined || value === undefined ? undefined : `${key}=${value}`,
      call.at,
    );
  }),
  key_prefixes: from((_, call) =>
    anyOf(
      positionals(call).flatMap((value) => {
        const prefix = partsOf(value)?.join("/");
        return [
          attribute("key", prefix, value.at),
          attribute("key", prefix && `${prefix}/*`, value.at),
        ];
      }),
    ),
  ),
  key_substring: from((_, call) => {
    const part = stringOf(given(call, "key_substring", 0));
    return attribute("key", part && `*${part}*`, call.at);
  }),
  from_string: coerced,
  from_coercible: coerced,
};

const operators: Record<string, "or" | "and" | "minus"> = { "|": "or", "&": "and", "-": "minus" };

export const selectionBehaviour: Behaviour<Selection> = {
  types: () => ["AssetSelection"],
  operate(self, operator, other, at) {
    const is = operators[operator];
    const right: Query = other.kind === "selection" ? other.query : { is: "unknown" };
    return is && selection({ is, left: self.query, right }, at);
  },
  attribute(_, self, name, at) {
    const of = self.query;
    switch (name) {
      case "upstream":
      case "downstream":
        return native((__, call) => {
          const depth = numberAt(call, "depth", 0, Infinity);
          const includeSelf = booleanOf(given(call, "include_self", 1)) ?? true;
          return selection(
            depth === undefined ? { is: "unknown" } : { is: name, of, depth, includeSelf },
            call.at,
          );
        }, at);
      case "roots":
      case "sinks":
        return returning(selection({ is: name, of }, at), at);
      case "sources":
        return returning(selection({ is: "roots", of }, at), at);
      case "required_multi_asset_neighbors":
        return returning(selection({ is: "whole-multi-assets", of }, at), at);
      case "without_checks":
        return returning(selection({ is: "minus", left: of, right: allChecks }, at), at);
      case "materializable":
        return returning(self, at);
      default:
        return undefined;
    }
  },
};
