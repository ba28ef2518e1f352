/** Builds everything and packs it as daglens.vsix. */
import { createVSIX } from "@vscode/vsce";
import { run } from "./setup/checkout.ts";

run(process.execPath, "scripts/build.ts");
await createVSIX({
  packagePath: "daglens.vsix",
  dependencies: false,
  allowMissingRepository: true,
  // The editor cannot follow the links of README.md, or show its picture.
  readmePath: "extension/media/details-page.md",
});
