/** Builds everything and packs it as daglens.vsix. */
import { createVSIX } from "@vscode/vsce";
import { cpSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root, run } from "./setup/checkout.ts";

// vsce holds every file against .vscodeignore, which for the installed tools would take minutes.
const bulky = [".git", ".tools", "node_modules"];

run(process.execPath, "scripts/build.ts");
const copy = mkdtempSync(join(tmpdir(), "daglens-package-"));
for (const name of readdirSync(root).filter((entry) => !bulky.includes(entry))) {
  cpSync(join(root, name), join(copy, name), { recursive: true });
}
await createVSIX({
  cwd: copy,
  packagePath: join(root, "daglens.vsix"),
  dependencies: false,
  allowMissingRepository: true,
  // The editor cannot follow the links of README.md, or show its picture.
  readmePath: "extension/media/details-page.md",
}).finally(() => rmSync(copy, { recursive: true }));
