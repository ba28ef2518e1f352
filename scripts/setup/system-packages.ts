import which from "which";
import { run } from "./checkout.ts";

/** Installs Debian packages if it can, and otherwise says that `needers` need them. */
export function installSystemPackages(needers: string, names: string[]): void {
  if (process.getuid?.() !== 0 || !onPath("apt-get")) {
    throw new Error(
      `${needers} need ${names.join(", ")}. On Debian: sudo apt-get install ${names.join(" ")}`,
    );
  }
  console.log(`Installing ${names.join(", ")} with apt`);
  run("apt-get", "update", "-qq");
  const install = ["apt-get", "install", "-qq", "--yes", "--no-install-recommends", ...names];
  run("env", "DEBIAN_FRONTEND=noninteractive", ...install);
}

export function onPath(program: string): string | undefined {
  return which.sync(program, { nothrow: true }) ?? undefined;
}
