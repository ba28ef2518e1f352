/** Asset keys, from every spelling that Dagster takes. */
import { assetKey, keyParts, type AssetKey } from "../../../common/model/asset-key.ts";
import type { Behaviour, Evaluator } from "../evaluator/evaluator.ts";
import { allKnown, given, isWhole, stringOf, unwrapped } from "../evaluator/read.ts";
import { isSequence, native, str, unknownFrom } from "../evaluator/values.ts";
import type { Call, Model, Unknown, Value } from "../evaluator/values.ts";
import type { Place } from "../syntax/source.ts";
import type { Key } from "./model.ts";

export function newKey(parts: string[], at: Place, token: Place = at): Key {
  return { kind: "key", key: assetKey(parts), parts, at, token };
}

/** A key that the source spells out, which navigation and renaming need to find. */
function mention(run: Evaluator, key: Key): Key {
  run.unit.keys.push(key);
  return key;
}

/** A string, a list of strings or a key, as its parts. A missing prefix has none. */
export function partsOf(value: Value | undefined): string[] | undefined {
  if (!value) return [];
  if (value.kind === "key") return value.parts;
  const parts = (isSequence(value) && !value.gap ? value.items : [value]).map(stringOf);
  return allKnown(parts) ? parts : undefined;
}

/** Dagster's `CoercibleToAssetKey`, and the definitions that have a single key. */
export function keyOf(run: Evaluator, written: Value, at: Place = written.at): Key | Unknown {
  const value = unwrapped(written);
  if (value.kind === "key") return value;
  if (value.kind === "spec") return value.key;
  if (value.kind === "assets") {
    const [only, other] = value.specs;
    return only && !other ? only.key : (value.gap ?? unknownFrom(undefined, at));
  }
  const parts = partsOf(value);
  if (parts)
    return mention(run, newKey(parts, at, (isSequence(value) ? value.items.at(-1) : value)?.at));
  const culprit =
    isSequence(value) && isWhole(value)
      ? value.items.find((item) => stringOf(item) === undefined)
      : value;
  const { reason, at: cause } = unknownFrom(culprit, at);
  return { kind: "unknown", reason, at: cause };
}

/** From `key`, or else from `key_prefix` and a name. */
export function keyFromArguments(
  run: Evaluator,
  call: Call,
  name: Value | undefined,
  positions: { key?: number; prefix?: number } = {},
): Key | Unknown {
  const key = given(call, "key", positions.key);
  if (key) return keyOf(run, key);
  const prefix = given(call, "key_prefix", positions.prefix);
  const [parts, last] = [partsOf(prefix), stringOf(name)];
  if (call.gap && !prefix) return call.gap;
  if (!name || last === undefined) return unknownFrom(name, call.at);
  return parts ? mention(run, newKey([...parts, last], name.at)) : unknownFrom(prefix, call.at);
}

export function withPrefix(key: Key, prefix: string[]): Key {
  return newKey([...prefix, ...key.parts], key.at, key.token);
}

/** Splits at slashes, as selections do. */
export function keyFromUserString(run: Evaluator, text: string, at: Place): Key {
  return mention(run, newKey(keyParts(text as AssetKey), at));
}

export const makeKey: Model = (run, call) => {
  const path = given(call, "path", 0);
  return path ? keyOf(run, path, call.at) : unknownFrom(undefined, call.at);
};

export const parseKey: Model = (run, call) => {
  const text = call.args[0]?.value;
  return text?.kind === "str"
    ? keyFromUserString(run, text.value, text.at)
    : unknownFrom(text, call.at);
};

export const keyBehaviour: Behaviour<Key> = {
  types: () => ["AssetKey"],
  identity: ({ key }) => key,
  attribute(run, self, name, at) {
    switch (name) {
      case "path":
      case "parts":
        return run.list(
          self.parts.map((part) => str(part, at)),
          at,
        );
      case "to_user_string":
        return native(() => str(self.parts.join("/"), at), at);
      case "to_python_identifier":
        return native(() => str(identifierOf(self), at), at);
      case "with_prefix":
        return native((inner, call) => {
          const prefix = partsOf(given(call, "prefix", 0));
          return prefix ? mention(inner, withPrefix(self, prefix)) : unknownFrom(undefined, at);
        }, at);
      default:
        return undefined;
    }
  },
};

/** The name that Dagster gives an asset's op. */
export function identifierOf({ parts }: Key): string {
  return parts.join("__").replace(/[-.]/g, "_");
}
