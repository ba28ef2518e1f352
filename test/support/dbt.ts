/** Projects that use dbt on DuckDB, and what their tests ask of them. */
import { discover } from "../../app/locations/discovery.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { dedent, type Project } from "./project.ts";

export const withDbt = { environment: "dbt" };

/** A dbt project in the folder `dbt`. Its database is a relative path, unless another is given. */
export function dbtProject(models: Record<string, string>, database = "shop.duckdb") {
  const files = Object.entries(models).map(([name, sql]) => [`dbt/models/${name}.sql`, sql]);
  return {
    "dbt/dbt_project.yml": "name: shop\nprofile: shop\n",
    "dbt/profiles.yml": dedent(`
      shop:
        target: dev
        outputs:
          dev: {type: duckdb, path: "${database}"}
          prod: {type: duckdb, path: "${database}", schema: prod}`),
    ...(Object.fromEntries(files) as Record<string, string>),
  };
}

export const dbtComponent = dedent(`
  type: dagster_dbt.DbtProjectComponent
  attributes:
    project: "{{ context.project_root }}/dbt"`);

/** Laid out as `create-dagster` does, with one defs.yaml for each of the components. */
export function componentProject(components: Record<string, string>) {
  const files = Object.entries(components).map(([name, text]) => [
    `src/shop/defs/${name}/defs.yaml`,
    text,
  ]);
  return {
    "pyproject.toml": dedent(`
      [project]
      name = "shop"
      version = "0"
      [tool.dg]
      directory_type = "project"
      [tool.dg.project]
      root_module = "shop"`),
    "src/shop/__init__.py": "",
    "src/shop/defs/__init__.py": "",
    "src/shop/definitions.py": dedent(`
      from pathlib import Path
      import dagster as dg

      @dg.definitions
      def defs():
          return dg.load_from_defs_folder(path_within_project=Path(__file__).parent)`),
    ...(Object.fromEntries(files) as Record<string, string>),
  };
}

/** How often dagster-dbt has run a command, such as `parse`, into the project's own target folder. */
export function timesRun(project: Project, command: string) {
  return (
    project.read("dbt/target/dbt.log").split(`'invocation_command': 'dbt ${command} `).length - 1
  );
}

export function parseByHand(project: Project) {
  const folders = ["--project-dir", "dbt", "--profiles-dir", "dbt"];
  return project.runPython("-m", "dbt.cli.main", "parse", ...folders);
}

export function siteOf(project: Project) {
  return { ...project.site, location: discover(project.root).locations[0]! };
}

export async function tryPreview(project: Project, asset: string) {
  return (await project.runner()).calls.preview({ ...siteOf(project), asset: asset as AssetKey });
}

export async function rowsOf(project: Project, asset: string) {
  return valueOf(await tryPreview(project, asset)).rows;
}

export async function graphOf(project: Project) {
  return valueOf(await (await project.runner()).calls.load(siteOf(project)));
}

export function materialize(project: Project, query: string) {
  return project.run({ location: siteOf(project).location, selection: { kind: "query", query } });
}
