import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import which from "which";
import { isInside } from "../../common/project/paths.ts";

/** An active virtual environment's interpreter, else the project's `.venv`, else the first on PATH. */
export function findInterpreter(
  root: string,
  env: NodeJS.ProcessEnv,
  platform = process.platform,
): string | undefined {
  const active = env.VIRTUAL_ENV ? [env.VIRTUAL_ENV] : [];
  const inEnvironment = [...active, ...projectEnvironments(root)]
    .map((environment) => interpreterIn(environment, platform))
    .find((python) => existsSync(python));
  if (inEnvironment !== undefined) return inEnvironment;

  const names = platform === "win32" ? ["python.exe", "py.exe"] : ["python3", "python"];
  const found = names
    .flatMap((name) => which.sync(name, { path: env.PATH, nothrow: true, all: true }) ?? [])
    .filter((python) => !opensInstaller(python, platform));
  // What lies there is the Store's Python, or more often a placeholder for it.
  return found.find((python) => basename(dirname(python)) !== "WindowsApps") ?? found[0];
}

/** Until Apple's developer tools are installed, its `python3` opens a dialog that offers them. */
export function opensInstaller(python: string, platform = process.platform): boolean {
  if (platform !== "darwin" || python !== "/usr/bin/python3") return false;
  const tools = spawnSync("/usr/bin/xcode-select", ["--print-path"], { encoding: "utf8" });
  return tools.status !== 0 || !existsSync(tools.stdout.trim());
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

export function interpreterIn(environment: string, platform = process.platform): string {
  if (platform !== "win32") return join(environment, "bin", "python");
  // Conda's lies at the top.
  const top = join(environment, "python.exe");
  return existsSync(top) ? top : join(environment, "Scripts", "python.exe");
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
