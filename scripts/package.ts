/**
 * Builds everything, and packs it as daglens.vsix for this machine. Given targets such as
 * `win32-x64`, or `all`, it also packs a daglens-TARGET.vsix for each.
 */
import { cpSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { binaryPlatform } from "../runner/client/system.ts";
import { bindingPackage } from "../runner/tables/engine/binding-package.ts";
import { bindingFolders } from "./build/duckdb-bindings.ts";
import { root, run } from "./setup/checkout.ts";

// vsce holds every file against .vscodeignore, which for the installed tools would take minutes.
const bulky = [".git", ".tools", "node_modules"];

run(process.execPath, "scripts/build.ts");
const binaries = join(root, "dist", "sqlite");
const binaryOf = new Map(readdirSync(binaries).map((file) => [targetOf(file), file]));
const named = process.argv.slice(2);
const targets = named.includes("all") ? [...binaryOf.keys()] : named;

const own = targetOf(binaryPlatform());
const unknown = [own, ...targets].find((target) => !binaryOf.has(target));
if (unknown) throw new Error(`${unknown} is not one of ${[...binaryOf.keys()].join(", ")}.`);

const scratch = mkdtempSync(join(tmpdir(), "daglens-package-"));
const copy = join(scratch, "source");
try {
  const bindings = bindingFolders([own, ...targets].map(bindingOf), join(scratch, "bindings"));
  for (const name of readdirSync(root).filter((entry) => !bulky.includes(entry))) {
    cpSync(join(root, name), join(copy, name), { recursive: true });
  }
  await pack(own, "daglens.vsix", bindings);
  for (const target of targets) await pack(target, `daglens-${target}.vsix`, bindings);
} finally {
  rmSync(scratch, { recursive: true });
}

/** VS Code's name for the platform of one of SQLite's binaries. */
function targetOf(binary: string): string {
  return binary.replace(/\.node$/, "").replace("linuxmusl", "alpine");
}

function bindingOf(target: string): string {
  return bindingPackage(target.replace("alpine", "linuxmusl"));
}

async function pack(target: string, name: string, bindings: Map<string, string>): Promise<void> {
  const [binary = "", binding = ""] = [binaryOf.get(target), bindings.get(bindingOf(target))];
  rmSync(join(copy, "dist", "duckdb"), { recursive: true, force: true });
  cpSync(binding, join(copy, "dist", "duckdb"), { recursive: true });
  rmSync(join(copy, "dist", "sqlite"), { recursive: true });
  cpSync(join(binaries, binary), join(copy, "dist", "sqlite", binary));
  await createVSIX({
    cwd: copy,
    target,
    packagePath: join(root, name),
    dependencies: false,
    allowMissingRepository: true,
    // The editor cannot follow the links of README.md, or show its picture.
    readmePath: "extension/media/details-page.md",
  });
}
