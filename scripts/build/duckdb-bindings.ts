/** DuckDB's native bindings, of which npm installs only this machine's. */
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import lock from "../../package-lock.json" with { type: "json" };
import { root } from "../setup/checkout.ts";

const locked: Record<string, { version: string; integrity?: string } | undefined> = lock.packages;

/** Gives each package's folder. Those that are not installed are fetched into `scratch`, as locked. */
export function bindingFolders(names: string[], scratch: string): Map<string, string> {
  const missing = names.filter((name) => !existsSync(join(root, "node_modules", name)));
  if (missing.length > 0) fetchLocked(missing, scratch);
  return new Map(
    names.map((name) => [
      name,
      join(missing.includes(name) ? scratch : root, "node_modules", name),
    ]),
  );
}

function fetchLocked(names: string[], folder: string): void {
  const dependencies: Record<string, string> = {};
  const packages: Record<string, object> = { "": { dependencies } };
  for (const name of names) {
    const entry = locked[`node_modules/${name}`];
    if (!entry) throw new Error(`${name} is not in package-lock.json.`);
    dependencies[name] = entry.version;
    packages[`node_modules/${name}`] = { version: entry.version, integrity: entry.integrity };
  }
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies }));
  writeFileSync(
    join(folder, "package-lock.json"),
    JSON.stringify({ lockfileVersion: 3, packages }),
  );
  // Without `--force`, npm refuses a package for another platform.
  const flags = "--force --ignore-scripts --no-audit --no-fund --no-global --loglevel=error";
  execSync(`npm ci --prefix . ${flags}`, { cwd: folder, stdio: ["ignore", 2, 2] });
}
