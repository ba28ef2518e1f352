/** The config being edited. Its text and its value change together, whichever one is typed in. */
import type { ConfigType } from "../../common/model/config/schema.ts";
import { validateConfig, type ConfigError } from "../../common/model/config/validate.ts";
import { parseConfigYaml, writeConfigYaml } from "../../common/model/config/yaml.ts";
import { isMapping } from "../../common/model/exact-numbers.ts";
import type { Json, JsonObject } from "../../common/model/json.ts";
import { rebased, withValue } from "./config-edit.ts";

export interface Draft {
  yaml: string;
  /** The text as last typed or loaded. Its comments return to a field that is emptied and refilled. */
  written: string;
  /** While the text does not parse, this is the last value that it had. */
  config: JsonObject;
  /** Text that is no value yet. An empty path means the whole YAML. */
  faults: ConfigError[];
  /** Grows when the config changes from outside the fields, which then start afresh. */
  revision: number;
}

export function draftOf(config: JsonObject, revision = 0, written = ""): Draft {
  const yaml = Object.keys(config).length > 0 ? writeConfigYaml(config, written) : "";
  return { yaml, written, config, faults: [], revision };
}

export function withConfig(draft: Draft, config: Json | undefined): Draft {
  return draftOf(isMapping(config) ? config : {}, draft.revision + 1, draft.written);
}

/** Follows a change of defaults. Undefined if there is none, or if it would replace half-typed YAML. */
export function rebasedDraft(draft: Draft, from: JsonObject, to: JsonObject): Draft | undefined {
  if (isUnreadable(draft) || JSON.stringify(from) === JSON.stringify(to)) return undefined;
  return withConfig(draft, rebased(draft.config, from, to));
}

export function withYaml(draft: Draft, yaml: string): Draft {
  const parsed = parseConfigYaml(yaml);
  const revision = draft.revision + 1;
  if (parsed.ok) return { yaml, written: yaml, config: parsed.value, faults: [], revision };
  const message = `Line ${parsed.line}: ${parsed.message}`;
  return { ...draft, yaml, faults: [{ path: [], message, missing: false }], revision };
}

export function withField(
  schema: ConfigType,
  draft: Draft,
  edit: { path: string[]; value: Json | undefined; fault?: string },
): Draft {
  const { path, value, fault } = edit;
  const faults = draft.faults.filter((each) => path.some((name, at) => name !== each.path[at]));
  if (fault !== undefined) faults.push({ path, message: fault, missing: false });
  const config = withValue(schema, draft.config, path, value);
  return { ...draftOf(config, draft.revision, draft.written), faults };
}

export function isUnreadable({ faults }: Draft): boolean {
  return faults.some(({ path }) => path.length === 0);
}

export function errorsOf(schema: ConfigType, draft: Draft): ConfigError[] {
  if (isUnreadable(draft)) return draft.faults;
  const faulty = new Set(draft.faults.map(({ path }) => path.join("\n")));
  const found = validateConfig(schema, draft.config);
  return [...draft.faults, ...found.filter(({ path }) => !faulty.has(path.join("\n")))];
}
