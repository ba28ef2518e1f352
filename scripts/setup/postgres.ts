/** The Postgres server, for the tests that keep a Dagster instance in it. */
import { globSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { installSystemPackages, onPath } from "./system-packages.ts";

export function installPostgres(): void {
  if (findPostgres() === undefined) installSystemPackages("The wide tests", ["postgresql"]);
}

/** The folder of the server's programs, which Debian keeps off PATH. */
export function findPostgres(): string | undefined {
  const initdb = globSync("/usr/lib/postgresql/*/bin/initdb").sort().at(-1) ?? onPath("initdb");
  return initdb === undefined ? undefined : dirname(realpathSync(initdb));
}
