/** Reads what dbt has noted of a parse, which the manifest does not say: its flags and its variables. */
import { hash } from "node:crypto";

export interface ParseRecord {
  /** Those that models, macros and schema files have read. */
  variables: Record<string, string>;
  hashes: Record<string, string>;
}

type Values = Record<string, string | undefined>;

// What dbt notes for a variable that was not set.
const unset = "DBT_DEFAULT_PLACEHOLDER";
// Each one doubles the search.
const maxCandidates = 14;

/** Whether the parse had no `--vars`, and the profile and target that these variables choose. */
export function hadUsualFlags({ hashes }: ParseRecord, version: string, values: Values): boolean {
  const flags = ["{}", values.DBT_PROFILE ?? "", values.DBT_TARGET ?? "", version];
  return hashes.vars_hash === hash("sha256", flags.join("\0"));
}

export function hadValues({ variables }: ParseRecord, names: string[], values: Values): boolean {
  return names.every((name) => variables[name] === (values[name] ?? unset));
}

/**
 * Of the variables in dbt_project.yml, dbt keeps one hash of those that it came to.
 * If any choice of the candidates gives that hash, they had these values.
 */
export function hadProjectValues(
  { hashes: { project_env_vars_hash: noted } }: ParseRecord,
  candidates: string[],
  values: Values,
): boolean {
  const entries = [...new Set(candidates)]
    .sort()
    .map((name) => `${name}:${values[name] ?? unset}|`);
  if (entries.length > maxCandidates) return hash("sha256", entries.join("")) === noted;
  let choices = [""];
  for (const entry of entries) choices = choices.flatMap((before) => [before, before + entry]);
  return choices.some((choice) => hash("sha256", choice) === noted);
}
