/** What the editor tests need: a real VS Code that runs in a browser, and that browser. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { run, tools } from "./checkout.ts";

/** Takes code-server's flags. */
export const codeServer = join(tools, "vscode", "code-server");

/** Each Debian package that installing VS Code needs, and the program that shows it is there. */
const buildTools = { ripgrep: "rg", "g++": "g++", make: "make" };

export function installEditor(): void {
  if (process.platform !== "linux") {
    throw new Error("The editor tests need Linux. Elsewhere, run `npm run test:quick`.");
  }
  const installed = existsSync(codeServer);
  const missing = Object.entries(installed ? { ripgrep: buildTools.ripgrep } : buildTools)
    .filter(([, program]) => !onPath(program))
    .map(([name]) => name);
  if (findChromium() === undefined) missing.push("chromium");
  if (missing.length > 0) installSystemPackages(missing);
  if (installed) return;

  console.log("Installing VS Code (code-server) into .tools/vscode");
  run("bash", "scripts/setup/install-vscode.sh", join(tools, "vscode"));
}

export function findChromium(): string | undefined {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  return process.env.CHROMIUM ?? names.map(onPath).find((path) => path !== undefined);
}

function installSystemPackages(names: string[]): void {
  if (process.getuid?.() !== 0 || !onPath("apt-get")) {
    throw new Error(
      `The editor tests need ${names.join(", ")}. On Debian: sudo apt-get install ${names.join(" ")}`,
    );
  }
  console.log(`Installing ${names.join(", ")} with apt`);
  run("apt-get", "update", "-qq");
  const install = ["apt-get", "install", "-qq", "--yes", "--no-install-recommends", ...names];
  run("env", "DEBIAN_FRONTEND=noninteractive", ...install);
}

function onPath(program: string): string | undefined {
  return which.sync(program, { nothrow: true }) ?? undefined;
}
