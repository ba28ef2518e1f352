import { interpreterNamed } from "../../app/python/interpreter.ts";

// These differ from window to window, so passing them on would also replace the warm Python.
const editorVariable = /^(VSCODE_|ELECTRON_)/;

export function runEnvironment(
  inherited: NodeJS.ProcessEnv,
  configured: Record<string, string>,
  platform = process.platform,
): Record<string, string> {
  // To Windows, Path and PATH are one variable.
  const spelled = ([name, value]: [string, string]): [string, string] => [
    platform === "win32" ? name.toUpperCase() : name,
    value,
  ];
  const kept = Object.entries(inherited).flatMap(([name, value]): [string, string][] =>
    value === undefined || editorVariable.test(name) ? [] : [[name, value]],
  );
  return Object.fromEntries([...kept, ...Object.entries(configured)].map(spelled));
}

/** Reads an interpreter as people write one in settings. */
export function expandInterpreter(written: string, at: { folder: string; home: string }): string {
  const path = written
    .replace("${workspaceFolder}", () => at.folder)
    .replace(/^(~(?=[\\/])|\$\{userHome\})/, () => at.home);
  return interpreterNamed(path, at.folder);
}
