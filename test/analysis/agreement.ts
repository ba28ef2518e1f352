/** Compares what is read from a project's source with what Dagster loads of it. */
import { globSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { fieldsOf, type ConfigType } from "../../common/model/config/schema.ts";
import type { Graph } from "../../common/model/graph.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { fromJsonSchema } from "../../language-server/analysis/components/json-schema.ts";
import { knownSchemas } from "../../language-server/analysis/components/known-schemas.ts";
import type { Mapping } from "../../language-server/analysis/jinja/engine.ts";
import { openWorkspace } from "../../language-server/open.ts";
import { checkWorkspace } from "../../language-server/rules/check-workspace.ts";
import type { Project } from "../support/project.ts";

export function filesIn(name: string): Record<string, string> {
  const folder = join(import.meta.dirname, name);
  const files = globSync(["**/*", "**/.dbtignore"], { cwd: folder }).filter((file) =>
    statSync(join(folder, file)).isFile(),
  );
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file), "utf8")]));
}

/** Source is read first, so that it has nothing of dbt's or Dagster's to go by. Gives the loaded graph. */
export async function expectAgreement(project: Project): Promise<Graph> {
  const workspace = await openWorkspace({ folders: [project.root] });
  const [{ graph: read, location }] = workspace.locations;
  expect(read.unknown).toEqual([]);
  expect(checkWorkspace(workspace).diagnostics).toEqual([]);
  const { calls } = await project.runner();
  const loaded = valueOf(await calls.load({ location, runtime: project.runtime }));
  expect(factsOf(read)).toEqual(factsOf(loaded));
  return loaded;
}

function factsOf({ assets, checks, jobs }: Graph) {
  const described = assets.map((asset) => ({
    key: asset.key,
    deps: asset.deps.toSorted(),
    hasUnreadDeps: asset.hasUnreadDeps,
    group: asset.group,
    execution: asset.execution,
    partitions: asset.partitions?.kind,
    kinds: asset.kinds.toSorted(),
    owners: asset.owners,
    tags: Object.entries(asset.tags)
      .filter(([name]) => !name.startsWith("dagster/"))
      .sort(),
  }));
  return {
    assets: Object.fromEntries(described.map(({ key, ...rest }) => [key, JSON.stringify(rest)])),
    checks: checks.map(({ asset, name, blocking }) => `${asset} ${name} ${blocking}`).sort(),
    jobs: Object.fromEntries(
      jobs.map((job) => [
        job.name,
        job.kind === "assets" && [job.unsure, ...job.assets.toSorted()],
      ]),
    ),
  };
}

/** The schema that is known without a load has the attributes of this one, at any depth. */
export function expectKnownSchema(type: string, schema: unknown): void {
  expect(outline(knownSchemas.get(type)!), type).toEqual(
    outline(fromJsonSchema(schema as Mapping)),
  );
}

function outline(type: ConfigType): unknown {
  if (type.kind === "nullable") return outline(type.of);
  if (type.kind === "list" || type.kind === "map") return { [type.kind]: outline(type.of) };
  if (type.kind === "scalar-or") return outline(type.otherwise);
  if (type.kind === "enum") return type.values.toSorted();
  if (type.kind === "scalar") return type.scalar;
  // Sling's former way to give connections is taken as it comes.
  const fields = fieldsOf(type).filter(({ name }) => name !== "sling");
  return Object.fromEntries(
    fields.map(({ name, required, type: inner }) => [required ? `${name}!` : name, outline(inner)]),
  );
}
