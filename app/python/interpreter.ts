import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import which from "which";
import { isInside } from "../../common/project/paths.ts";

const onWindows = process.platform === "win32";

/** An active virtual environment's interpreter, else the project's `.venv`, else the first on PATH. */
export function findInterpreter(root: string, env: NodeJS.ProcessEnv): string | undefined {
  const active = env.VIRTUAL_ENV ? [env.VIRTUAL_ENV] : [];
  const inEnvironment = [...active, ...projectEnvironments(root)]
    .map(interpreterIn)
    .find((python) => existsSync(python));
  if (inEnvironment !== undefined) return inEnvironment;

  // On Windows, `python3` is often the shop's placeholder.
  for (const name of onWindows ? ["python"] : ["python3", "python"]) {
    const found = which.sync(name, { path: env.PATH, nothrow: true });
    if (found !== null) return found;
  }
  return undefined;
}

/** Whether the project at `root` has a `.venv` that lies in a subfolder of `top`. */
export function hasEnvironmentBelow(top: string, root: string): boolean {
  return projectEnvironments(root)
    .filter((environment) => isInside(top, dirname(dirname(environment))))
    .some((environment) => existsSync(interpreterIn(environment)));
}

/** What someone means by `written`: an environment's folder, a path, or a bare name for `PATH`. */
export function interpreterNamed(written: string, from: string): string {
  const path = resolve(from, written);
  if (existsSync(interpreterIn(path))) return interpreterIn(path);
  return /[\\/]/.test(written) ? path : written;
}

export function interpreterIn(environment: string): string {
  return join(environment, onWindows ? "Scripts/python.exe" : "bin/python");
}

/** In a monorepo, the packages share a `.venv` further up. */
function projectEnvironments(root: string): string[] {
  const folders = [root];
  for (let folder = root; !existsSync(join(folder, ".git")); folders.push(folder)) {
    if (dirname(folder) === folder) return [join(root, ".venv")];
    folder = dirname(folder);
  }
  return folders.map((folder) => join(folder, ".venv"));
}
