import { delimiter, dirname, isAbsolute, resolve } from "node:path";

// These differ from window to window, so passing them on would also replace the warm Python.
const editorVariable = /^(VSCODE_|ELECTRON_)/;

export function runEnvironment(
  inherited: NodeJS.ProcessEnv,
  configured: Record<string, string>,
): Record<string, string> {
  const kept = Object.entries(inherited).flatMap(([name, value]): [string, string][] =>
    value === undefined || editorVariable.test(name) ? [] : [[name, value]],
  );
  return { ...Object.fromEntries(kept), ...configured };
}

/** A terminal activates the environment and the editor does not, so steps would not find `dbt`. */
export function withToolsOf(python: string, env: Record<string, string>): Record<string, string> {
  // Windows spells it Path.
  const name = Object.keys(env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
  const folders = env[name]?.split(delimiter) ?? [];
  if (!isAbsolute(python) || folders.includes(dirname(python))) return env;
  return { ...env, [name]: [dirname(python), ...folders].join(delimiter) };
}

/** Reads an interpreter as people write one in settings. A bare name is left for `PATH`. */
export function expandInterpreter(written: string, at: { folder: string; home: string }): string {
  const path = written
    .replace("${workspaceFolder}", () => at.folder)
    .replace(/^(~(?=[\\/])|\$\{userHome\})/, () => at.home);
  return /[\\/]/.test(path) ? resolve(at.folder, path) : path;
}
