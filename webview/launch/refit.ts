/** Carries config over to a schema that has changed since the config was typed or remembered. */
import { fieldAt, typeAt, type ConfigType } from "../../common/model/config/schema.ts";
import { checkConfig, type ConfigFinding } from "../../common/model/config/validate.ts";
import { fromJson } from "../../common/model/config/value.ts";
import type { Json, JsonObject } from "../../common/model/json.ts";
import { valueAt, withValue } from "./config-edit.ts";
import { withConfig, type Draft } from "./draft.ts";
import { fieldText, fieldValue } from "./field-text.ts";

/** A value whose field has gone. It returns if the field does. */
export interface Stray {
  path: string[];
  value: Json;
}

/** A mistake that `before` found too is the user's to mend, and stays in the draft. */
export function refitted(
  draft: Draft,
  earlier: Stray[],
  schema: ConfigType,
  before?: ConfigType,
): { draft: Draft; strays: Stray[] } {
  const own = new Set(before && findingsIn(before, draft.config).map(({ path }) => idOf(path)));
  let config = earlier.reduce(
    (result, { path, value }) =>
      valueAt(result, path) === undefined ? withValue(schema, result, path, value) : result,
    draft.config,
  );
  const strays: Stray[] = [];
  for (const finding of findingsIn(schema, config)) {
    const { kind, path } = finding;
    const value = valueAt(config, path);
    if (value === undefined || own.has(idOf(path))) continue;
    if (kind === "unknown-field") {
      strays.push({ path, value });
      config = withValue(schema, config, path, undefined);
    } else if (["string", "int", "float"].includes(finding.value.kind)) {
      config = withValue(schema, config, path, retyped(typeAt(schema, path), value));
    }
  }
  const faults = draft.faults.filter(({ path }) => fieldAt(schema, path));
  const isSame = JSON.stringify(config) === JSON.stringify(draft.config);
  return { draft: isSame ? { ...draft, faults } : withConfig(draft, config), strays };
}

/** What the same text means in a field of another type. */
function retyped(type: ConfigType | undefined, value: Json): Json {
  if (type?.kind === "nullable") return retyped(type.of, value);
  return type?.kind === "scalar" ? fieldValue(type.scalar, fieldText(value)) : value;
}

function findingsIn(schema: ConfigType, config: JsonObject): ConfigFinding[] {
  return checkConfig(schema, fromJson(config)).filter(({ kind }) => kind !== "missing-fields");
}

function idOf(path: string[]): string {
  return JSON.stringify(path);
}
