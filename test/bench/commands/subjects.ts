/** The projects that every command is timed on. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { root } from "../../../scripts/setup/checkout.ts";
import { Project } from "../../support/project.ts";
import { fromGitHub } from "../github.ts";
import { warehouse } from "../warehouse.ts";

export interface Subject {
  project: Project;
  /** A selection that lists its assets. */
  assets: string;
  /** Text in the body of a function that they run. A digit can follow it. */
  body: [file: string, text: string];
  /** How Dagster is told of the code. Daglens finds it. */
  target: string[];
  flags?: string[];
  partitioned?: string;
  /** One that takes `flags` too. */
  job?: string;
  sensor?: string;
  schedule?: string;
}

export const subjects: Record<string, () => Promise<Subject> | Subject> = {
  example: () => ({
    project: new Project({
      "definitions.py": readFileSync(join(root, "examples", "bike-hire", "definitions.py"), "utf8"),
    }),
    assets: "dock_logs,trips",
    body: ["definitions.py", 'metadata={"trips'],
    target: ["-f", "definitions.py"],
    flags: ["--partition", "2025-06-01"],
    partitioned: "dock_logs,trips",
    job: "refresh",
    schedule: "refresh_schedule",
  }),

  "5,000 assets": () => ({
    project: new Project(warehouse(5_000)),
    assets: "table_0",
    body: ["warehouse/tables/area_0.py", "edition 0"],
    target: ["-f", "definitions.py"],
    partitioned: "group:area_9",
    sensor: "idle",
  }),

  "ETL course": () => {
    const project = fromGitHub(
      "dagster-io/project-dagster-university",
      "07aafc94e63a13b8054f3c23a776b4800c6e57dd",
      "dagster_university/dagster_and_etl",
    );
    const lesson = "dagster_and_etl.completed.lesson_3.defs";
    project.edit("pyproject.toml", "root_module =", `defs_module = "${lesson}"\nroot_module =`);
    return {
      project,
      assets: "import_partition_file,duckdb_partition_table",
      body: [`src/${lesson.replaceAll(".", "/")}/assets.py`, "raw_partition_data"],
      target: ["-m", "dagster_and_etl.definitions", "-d", "src"],
      flags: ["--partition", "2018-01-22"],
      partitioned: "import_partition_file,duckdb_partition_table",
      job: "import_partition_job",
      sensor: "dynamic_sensor",
      schedule: "import_partition_job_schedule",
    };
  },

  starwars: async () => {
    const project = fromGitHub(
      "josephsapinoso/starwars-dagster",
      "7f45b77ad6c45b85d141e541074d2fac3d35a8b9",
    );
    // The project's own fixture stands in for the web service that it reads.
    const profiles = project.read("tests/fixtures/akabab/all.json");
    const server = createServer((_, reply) => reply.end(profiles))
      .listen(0, "127.0.0.1")
      .unref();
    await once(server, "listening");
    const base_url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return {
      project,
      assets: "raw_character_profiles",
      body: ["starwars_dagster/resources/akabab_resource.py", "Fetching"],
      target: ["-m", "starwars_dagster"],
      flags: ["--config-json", JSON.stringify({ resources: { akabab: { config: { base_url } } } })],
      schedule: "daily_star_wars_refresh",
    };
  },
};
