/** The environments of test/environments/wide. They are large and alike, so uv installs them. */
import { globSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { run, tools } from "./checkout.ts";
import { installFromConda } from "./conda.ts";
import {
  defaultPython,
  environmentFiles,
  installEnvironment,
  installTestEnvironment,
  testEnvironment,
} from "./python.ts";

const wideFiles = join(environmentFiles, "wide");

export function installWideEnvironments(): void {
  for (const file of globSync("*.txt", { cwd: wideFiles })) {
    installWideEnvironment(basename(file, ".txt"));
  }
}

export function installWideEnvironment(name: string): void {
  installEnvironment(testEnvironment(name), join(wideFiles, `${name}.txt`), installWithUv);
}

function installWithUv(folder: string, requirements: string): void {
  const uv = join(dirname(installTestEnvironment("uv.txt")), "uv");
  const version = /^# Python (\S+)$/m.exec(readFileSync(requirements, "utf8"))?.[1];
  const python = version === undefined ? defaultPython() : pythonOfVersion(version);
  run(uv, "venv", "--quiet", "--clear", "--no-project", "--python", python, folder);
  run(uv, "pip", "sync", "--quiet", "--python", folder, requirements);
}

function pythonOfVersion(version: string): string {
  const prefix = join(tools, "interpreters", version);
  installFromConda(prefix, `python=${version}`);
  return join(prefix, "bin", "python");
}
