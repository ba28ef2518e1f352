/** Reads and changes run config by path, never in place. */
import { fieldAt, typeAt, type ConfigType } from "../../common/model/config/schema.ts";
import { isMapping } from "../../common/model/exact-numbers.ts";
import type { Json, JsonObject } from "../../common/model/json.ts";

export function valueAt(config: Json | undefined, path: readonly string[]): Json | undefined {
  return path.reduce(
    (value, name) => (isMapping(value) && Object.hasOwn(value, name) ? value[name] : undefined),
    config,
  );
}

/** With no `value`, takes the entry out, and with it the mappings that it leaves empty. */
export function withValue(
  schema: ConfigType,
  config: JsonObject,
  path: string[],
  value: Json | undefined,
): JsonObject {
  const name = path.at(-1);
  if (name === undefined) return isMapping(value) ? value : {};
  const parentPath = path.slice(0, -1);
  const parent = valueAt(config, parentPath);
  const entries = new Map(Object.entries(isMapping(parent) ? parent : {}));
  if (value === undefined) entries.delete(name);
  else entries.set(name, value);
  // An empty mapping under a selector still says which choice was made.
  const kept = entries.size > 0 || typeAt(schema, parentPath.slice(0, -1))?.kind === "selector";
  return withValue(schema, config, parentPath, kept ? Object.fromEntries(entries) : undefined);
}

/** Moves config from one partition's defaults to another's. What the user changed stays. */
export function rebased(
  value: Json | undefined,
  from: Json | undefined,
  to: Json | undefined,
): Json | undefined {
  if (JSON.stringify(value) === JSON.stringify(from)) return to;
  if (!isMapping(value)) return value;
  const names = new Set([...Object.keys(value), ...Object.keys(isMapping(to) ? to : {})]);
  return Object.fromEntries(
    [...names].flatMap((name) => {
      const inner = rebased(valueAt(value, [name]), valueAt(from, [name]), valueAt(to, [name]));
      return inner === undefined ? [] : [[name, inner]];
    }),
  );
}

/** Adds the default of each of `paths` that has one and is not set. */
export function withDefaults(
  schema: ConfigType,
  config: JsonObject,
  paths: string[][],
): JsonObject {
  return paths.reduce((result, path) => {
    const fallback = fieldAt(schema, path)?.default;
    const unset = valueAt(result, path) === undefined;
    return unset && fallback !== undefined ? withValue(schema, result, path, fallback) : result;
  }, config);
}
