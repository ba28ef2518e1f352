/**
 * Runs a TypeScript script after fetching what it needs: a recent Node, and the npm packages.
 * This file is plain JavaScript, because it is the one that must start on an old Node.
 */
import { execSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

const root = dirname(import.meta.dirname);
const fetchedNode = join(root, ".tools", "node", "bin", "node");

const node = runsTypeScript(process.versions.node) ? process.execPath : fetchNode();
process.env.PATH = `${dirname(node)}${delimiter}${process.env.PATH ?? ""}`;
if (packagesAreStale()) shell("npm ci --loglevel=error", root);
const { status } = spawnSync(node, process.argv.slice(2), { cwd: root, stdio: "inherit" });
process.exit(status ?? 1);

/** @param {string} version */
function runsTypeScript(version) {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return major >= 24 || (major === 22 && minor >= 18);
}

function fetchNode() {
  if (existsSync(fetchedNode)) return fetchedNode;
  console.log(`Node ${process.versions.node} is too old. Fetching Node 22 into .tools/node.`);
  const tools = join(root, ".tools");
  mkdirSync(tools, { recursive: true });
  if (spawnSync("micromamba", ["--version"]).status === 0) {
    shell('micromamba create -qy -p ./node -c conda-forge "nodejs>=22.18,<23"', tools);
  } else {
    shell("npm install --global --prefix node --ignore-scripts=false node@22", tools);
  }
  return fetchedNode;
}

function packagesAreStale() {
  const modified = (/** @type {string} */ path) =>
    statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // npm writes the two lock files of one install a moment apart, in either order.
  return modified("package-lock.json") > modified("node_modules/.package-lock.json") + 5_000;
}

/**
 * @param {string} command
 * @param {string} cwd
 */
function shell(command, cwd) {
  execSync(command, { cwd, stdio: "inherit" });
}
