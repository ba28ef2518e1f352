/** Programs from conda-forge. */
import { existsSync } from "node:fs";
import { run } from "./checkout.ts";

/** Does nothing if `prefix` is there. `wanted` are packages, and any further flags. */
export function installFromConda(prefix: string, ...wanted: string[]): void {
  if (existsSync(prefix)) return;
  const flags = ["--quiet", "--yes", "--override-channels", "--channel", "conda-forge"];
  run("micromamba", "create", ...flags, "--prefix", prefix, ...wanted);
}
