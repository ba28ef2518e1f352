import { execFileSync } from "node:child_process";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { Service } from "../../scripts/remote/service.ts";
import { findPostgres } from "../../scripts/setup/postgres.ts";

const nobody = { uid: 65534, gid: 65534 };

/** A Postgres server for one test file. It listens only on a socket in a private folder. */
export function postgresServer() {
  const programs = findPostgres();
  if (programs === undefined) throw new Error("Postgres is missing. Run `npm run test:wide`.");
  const folder = mkdtempSync(join(tmpdir(), "daglens-postgres-"));
  const address = `dagster@/postgres?host=${folder}`;
  let server: Service | undefined;

  beforeAll(async () => {
    // Postgres refuses to run as root.
    const owner = process.getuid?.() === 0 ? nobody : undefined;
    if (owner) chownSync(folder, owner.uid, owner.gid);
    const options = { cwd: folder, env: { LC_ALL: "C", PGDATA: join(folder, "data") }, ...owner };
    const cluster = ["--username=dagster", "--auth=trust", "--encoding=UTF8", "--no-sync"];
    execFileSync(join(programs, "initdb"), cluster, options);
    server = new Service(join(programs, "postgres"), ["-k", folder, "-h", ""], options);
    await server.waitFor(/ready to accept connections/);
  });
  afterAll(async () => {
    // Unlike a kill, this lets the server release its shared memory.
    await server?.kill("SIGQUIT");
    rmSync(folder, { recursive: true, force: true });
  });

  return {
    // SQLAlchemy 2.1 would choose a driver other than the one that dagster-postgres installs.
    url: `postgresql+psycopg2://${address}`,
    query: (sql: string) =>
      execFileSync(join(programs, "psql"), ["-XAtc", sql, `postgresql://${address}`], {
        encoding: "utf8",
      }).trim(),
  };
}
