import { existsSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";

/** The interpreter's environment may not be activated, and then steps would not find `dbt`. */
export function withToolsOf(python: string, env: Record<string, string>): Record<string, string> {
  // Windows spells it Path.
  const name = Object.keys(env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
  const folders = env[name]?.split(delimiter) ?? [];
  const missing = toolFoldersOf(python).filter((folder) => !folders.includes(folder));
  return missing.length > 0 ? { ...env, [name]: [...missing, ...folders].join(delimiter) } : env;
}

/** On Windows, conda keeps programs and the libraries that they load below its interpreter. */
function toolFoldersOf(python: string): string[] {
  if (!isAbsolute(python)) return [];
  const below = ["Library/mingw-w64/bin", "Library/usr/bin", "Library/bin", "Scripts"];
  const folders = below.map((folder) => join(dirname(python), folder));
  return [dirname(python), ...folders.filter((folder) => existsSync(folder))];
}
