/** Leaves out of a `defs.yaml` what its schema cannot judge, since Jinja or Pydantic converts it first. */
import { typeAt, type ConfigType } from "../../../common/model/config/schema.ts";
import { keyName, type ConfigValue } from "../../../common/model/config/value.ts";
import { isTemplate } from "../../analysis/jinja/engine.ts";

export function asValidated(type: ConfigType | undefined, value: ConfigValue): ConfigValue {
  if (!type) return value;
  if (value.kind === "list")
    return { ...value, items: value.items.map((item) => asValidated(typeAt(type, ["0"]), item)) };
  if (value.kind === "mapping") {
    const entries = value.entries.map(({ key, value: item }) => ({
      key,
      value: asValidated(typeAt(type, [keyName(key)]), item),
    }));
    return { ...value, entries };
  }
  return isConverted(type, value) ? { kind: "unknown", span: value.span } : value;
}

const readsAs = {
  int: /^\s*[-+]?\d[\d_]*(\.0*)?\s*$|^(true|false)$/,
  float: /^\s*[-+]?[\d.]|^(inf|nan)/i,
  bool: /^(0|1|on|off|t|f|y|n|yes|no|true|false)$/i,
};

function isConverted(type: ConfigType, value: ConfigValue): boolean {
  if (!("value" in value) || value.value === null) return false;
  const text = String(value.value);
  // Dagster reads a text that spells a Python value as that value.
  if (value.kind === "string" && (isTemplate(text) || /^([[{(]|None$)/.test(text))) return true;
  if (type.kind === "nullable") return isConverted(type.of, value);
  if (type.kind === "scalar-or") return isConverted(type.otherwise, value);
  return type.kind === "scalar" && type.scalar !== "string" && readsAs[type.scalar].test(text);
}
