/** Fetches Node 22 into .tools/node, where runner/client/system.ts also looks for it. */
import { execSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";

const tools = join(import.meta.dirname, "..", "..", ".tools");

/** Returns its path. */
export function fetchNode() {
  const node = join(tools, "node", "bin", "node");
  if (existsSync(node)) return node;
  if (process.platform === "win32") throw new Error("Install Node 22.18 or later.");
  console.error(`Node ${process.versions.node} is too old. Fetching Node 22 into ${tools}.`);
  mkdirSync(tools, { recursive: true });
  const command =
    spawnSync("micromamba", ["--version"]).status === 0
      ? 'micromamba create -qy -p ./node -c conda-forge "nodejs>=22.18,<23"'
      : "npm install --global --prefix node --ignore-scripts=false --no-dry-run node@22";
  // Scripts read what `npm pack` prints, so this keeps off standard output.
  execSync(command, { cwd: tools, stdio: ["ignore", 2, 2] });
  return node;
}
