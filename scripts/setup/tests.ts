import { installBrokers, installCelery } from "./brokers.ts";
import { run } from "./checkout.ts";
import { installEditor } from "./editor.ts";
import { installTestEnvironments } from "./python.ts";

/** Installs all that `npm test` needs on Linux, and builds the extension. */
export function setUpTests(): void {
  installTestEnvironments();
  installBrokers();
  installCelery();
  installEditor();
  run(process.execPath, "scripts/package.ts");
}
