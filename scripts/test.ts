/** Sets up, and runs every check. With `--quick`, it runs only those that need nothing but Node. */
import { linters, playwright, types, vitest } from "./checks.ts";
import { run } from "./setup/checkout.ts";
import { installTestEnvironment } from "./setup/python.ts";
import { setUpTests } from "./setup/tests.ts";
import { Tally } from "./tally.ts";

Object.assign(process.env, { DAGSTER_DISABLE_TELEMETRY: "1", DAGLENS_VSIX: "daglens.vsix" });

const tally = new Tally();

if (process.argv.includes("--quick")) {
  await tally.run(types, vitest("unit"));
} else if (process.platform !== "linux") {
  // The other tests look into /proc, run bash scripts, or need brokers or the editor.
  installTestEnvironment("current.txt");
  run(process.execPath, "scripts/package.ts");
  await tally.run(types, vitest("unit"), vitest("integration", "cases-forked", "sharing/pool"));
} else {
  setUpTests();
  await tally.run(vitest("integration"));
  // The editor tests take turns at one VS Code, which leaves a core for the rest.
  await Promise.all([
    tally.run(playwright("editor")),
    tally.run(types, ...linters(), vitest("unit"), vitest("scenarios")),
  ]);
}
tally.finish();
