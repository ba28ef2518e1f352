/** What remote steps need in tests and in their example: the brokers, and our Python package. */
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root, run } from "./checkout.ts";
import { installTestEnvironment } from "./python.ts";
import { installSystemPackages, onPath } from "./system-packages.ts";

/** The one on PATH switches to the system's user, and to the system's data folder. */
export const rabbitmqServer = "/usr/lib/rabbitmq/bin/rabbitmq-server";

export function installBrokers(): void {
  const found = {
    "rabbitmq-server": existsSync(rabbitmqServer),
    "redis-server": onPath("redis-server"),
  };
  const missing = Object.entries(found).flatMap(([name, isThere]) => (isThere ? [] : name));
  if (missing.length > 0) installSystemPackages("Remote steps", missing);
}

/** Returns the interpreters for a pipeline, and for a task, which has no Dagster. */
export function installCelery(): { pipeline: string; tasks: string } {
  return { pipeline: withPackage("current.txt"), tasks: withPackage("celery-tasks.txt") };
}

/** Installs remote/ by path, as users do, whenever it has changed. */
function withPackage(environment: string): string {
  const python = installTestEnvironment(environment);
  const source = join(root, "remote");
  const [packages = ""] = globSync(join(dirname(dirname(python)), "lib/*/site-packages"));
  const text = (...path: string[]): string | false =>
    existsSync(join(...path)) && readFileSync(join(...path), "utf8");
  const files = globSync("daglens_remote/*.py", { cwd: source });
  if (files.some((file) => text(source, file) !== text(packages, file))) {
    const flags = ["--quiet", "--no-deps", "--no-build-isolation", "--force-reinstall"];
    run(python, "-m", "pip", "install", "--disable-pip-version-check", ...flags, source);
  }
  return python;
}
