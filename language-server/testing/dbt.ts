export const componentFile = "shop/defs/models/defs.yaml";

export const dbtComponent = `type: dagster_dbt.DbtProjectComponent
attributes:
  project: "{{ context.project_root }}/dbt"
`;

/** A dg project with one dbt component. A name with no dot is that of a model. */
export function dbtFiles(files: Record<string, string>): Record<string, string> {
  const named = Object.entries(files).map(([name, text]) => [
    name.includes(".") ? name : `dbt/models/${name}.sql`,
    text,
  ]);
  return {
    "pyproject.toml": '[tool.dg.project]\nroot_module = "shop"\n',
    "shop/__init__.py": "",
    "shop/definitions.py": `import dagster as dg
@dg.definitions
def defs(): return dg.load_from_defs_folder(path_within_project=__file__)`,
    [componentFile]: dbtComponent,
    "dbt/dbt_project.yml": "name: shop\nprofile: shop\n",
    "dbt/models/sources.yml": "sources:\n  - name: raw\n    tables:\n      - name: tills\n",
    ...Object.fromEntries(named),
  };
}
