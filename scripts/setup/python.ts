/** Virtual environments made from pinned requirements, and remade when those change. */
import { existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { interpreterIn } from "../../app/python/interpreter.ts";
import { root, run, tools } from "./checkout.ts";

const onWindows = process.platform === "win32";

export const environmentFiles = join(root, "test", "environments");

/** The interpreter of the environment that `NAME.txt` describes, somewhere in test/environments. */
export function testPython(name = "current"): string {
  return interpreterIn(testEnvironment(name));
}

export function testEnvironment(name: string): string {
  return join(tools, "python", name);
}

/** Those that `npm test` needs. */
export function installTestEnvironments(): void {
  for (const file of globSync("*.txt", { cwd: environmentFiles })) installTestEnvironment(file);
}

export function installTestEnvironment(file: string): string {
  return installEnvironment(testEnvironment(basename(file, ".txt")), join(environmentFiles, file));
}

/** Returns the environment's interpreter. */
export function installEnvironment(
  folder: string,
  requirements: string,
  install = installWithPip,
): string {
  const wanted = readFileSync(requirements, "utf8");
  const receipt = join(folder, "installed.txt");
  if (!existsSync(receipt) || readFileSync(receipt, "utf8") !== wanted) {
    console.log(`Installing Python packages into ${folder}`);
    install(folder, requirements);
    writeFileSync(receipt, wanted);
  }
  return interpreterIn(folder);
}

export function defaultPython(): string {
  return process.env.PYTHON ?? (onWindows ? "python" : "python3");
}

function installWithPip(folder: string, requirements: string): void {
  run(defaultPython(), "-m", "venv", folder);
  run(interpreterIn(folder), "-m", "pip", "install", "--quiet", "--requirement", requirements);
}
