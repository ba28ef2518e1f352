/** What the editor tests need: a real VS Code that runs in a browser, and that browser. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { run, tools } from "./checkout.ts";
import { installSystemPackages, onPath } from "./system-packages.ts";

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
  if (missing.length > 0) installSystemPackages("The editor tests", missing);
  if (installed) return;

  console.log("Installing VS Code (code-server) into .tools/vscode");
  run("bash", "scripts/setup/install-vscode.sh", join(tools, "vscode"));
}

export function findChromium(): string | undefined {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  return process.env.CHROMIUM ?? names.map(onPath).find((path) => path !== undefined);
}
