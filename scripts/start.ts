/** Builds Daglens, and materializes the example in an environment of its own. */
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { root, run } from "./setup/checkout.ts";
import { installEnvironment } from "./setup/python.ts";

const example = join(root, "examples", "bike-hire");

run(process.execPath, "scripts/package.ts");
const python = installEnvironment(join(example, ".venv"), join(example, "requirements.txt"));

const words = ["materialize", "--select", "*", "--latest"];
console.log("\nexamples/bike-hire $ daglens materialize --select '*' --latest\n");
const { status } = spawnSync(
  process.execPath,
  [join(root, "bin", "daglens"), ...words, "--python", python],
  { cwd: example, stdio: "inherit" },
);
if (status !== 0) process.exit(status ?? 1);

console.log(`
To open it in VS Code:

  code --install-extension daglens.vsix
  code examples/bike-hire examples/bike-hire/definitions.py

Then click Materialize above an asset, and run "Daglens: Show Lineage".`);
