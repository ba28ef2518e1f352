import { interpreterNamed } from "../../app/python/interpreter.ts";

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

/** Reads an interpreter as people write one in settings. */
export function expandInterpreter(written: string, at: { folder: string; home: string }): string {
  const path = written
    .replace("${workspaceFolder}", () => at.folder)
    .replace(/^(~(?=[\\/])|\$\{userHome\})/, () => at.home);
  return interpreterNamed(path, at.folder);
}
