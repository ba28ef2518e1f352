/**
 * Runs a TypeScript script after fetching what it needs: a recent Node, and the npm packages.
 * This folder is plain JavaScript, because it has to start on an old Node.
 */
import { execSync, spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fetchNode } from "./node.js";

const root = join(import.meta.dirname, "..", "..");

/** @param {string[]} scriptAndArguments */
export function runScript(scriptAndArguments) {
  const node = runsTypeScript(process.versions.node) ? process.execPath : fetchNode();
  process.env.PATH = `${dirname(node)}${delimiter}${process.env.PATH ?? ""}`;
  if (packagesAreStale()) {
    // The flags overrule those of an npm command that this may be a part of.
    const flags = "--ignore-scripts --include=dev --no-global --no-dry-run --loglevel=error";
    execSync(`npm ci ${flags}`, { cwd: root, stdio: ["ignore", 2, 2] });
  }
  const { status } = spawnSync(node, scriptAndArguments, { cwd: root, stdio: "inherit" });
  process.exitCode = status ?? 1;
}

/** @param {string} version */
function runsTypeScript(version) {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return major >= 24 || (major === 22 && minor >= 18);
}

function packagesAreStale() {
  const modified = (/** @type {string} */ path) =>
    statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // npm writes the two lock files of one install a moment apart, in either order.
  return modified("package-lock.json") > modified("node_modules/.package-lock.json") + 5_000;
}
