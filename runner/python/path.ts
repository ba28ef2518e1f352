import { delimiter, dirname, isAbsolute } from "node:path";

/** The interpreter's environment may not be activated, and then steps would not find `dbt`. */
export function withToolsOf(python: string, env: Record<string, string>): Record<string, string> {
  // Windows spells it Path.
  const name = Object.keys(env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
  const folders = env[name]?.split(delimiter) ?? [];
  if (!isAbsolute(python) || folders.includes(dirname(python))) return env;
  return { ...env, [name]: [dirname(python), ...folders].join(delimiter) };
}
