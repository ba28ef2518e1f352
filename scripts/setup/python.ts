/** Virtual environments made from pinned requirements, and remade when those change. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { interpreterIn } from "../../runner/client/interpreter.ts";
import { root, run, tools } from "./checkout.ts";

const onWindows = process.platform === "win32";

/** The interpreter of the environment that `test/environments/NAME.txt` describes. */
export function testPython(name = "current"): string {
  return interpreterIn(join(tools, "python", name));
}

export function installTestEnvironment(file: string): string {
  const folder = join(tools, "python", basename(file, ".txt"));
  return installEnvironment(folder, join(root, "test", "environments", file));
}

/** Returns the environment's interpreter. */
export function installEnvironment(folder: string, requirements: string): string {
  const python = interpreterIn(folder);
  const wanted = readFileSync(requirements, "utf8");
  const receipt = join(folder, "installed.txt");
  if (existsSync(receipt) && readFileSync(receipt, "utf8") === wanted) return python;

  console.log(`Installing Python packages into ${folder}`);
  run(process.env.PYTHON ?? (onWindows ? "python" : "python3"), "-m", "venv", folder);
  run(python, "-m", "pip", "install", "--quiet", "--requirement", requirements);
  writeFileSync(receipt, wanted);
  return python;
}
