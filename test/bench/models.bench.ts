/** Reading a generated dbt project from source, with no manifest and no Python. */
import { join } from "node:path";
import { openWorkspace } from "../../language-server/open.ts";
import { checkWorkspace } from "../../language-server/rules/check-workspace.ts";
import { componentProject, dbtComponent, dbtProject } from "../support/dbt.ts";
import { Project } from "../support/project.ts";
import { median, medianOf, milliseconds, type Figure } from "./report.ts";

const modelCount = 2_500;
const perFolder = 50;

export async function measure(): Promise<Figure[]> {
  const project = new Project(generated(modelCount));
  const fourfold = new Project(generated(modelCount * 4));
  try {
    const time = await medianOf(3, () => graphTime(project, modelCount));
    const large = await graphTime(fourfold, modelCount * 4);
    return [
      {
        name: `${modelCount} models read from source`,
        value: time / 1000,
        unit: "s",
        detail: "the whole of `daglens graph --json`, with two tests and a macro call for each",
        target: { atMost: 2 },
      },
      {
        name: "four times the models",
        value: large / time,
        unit: "times the time",
        detail: `${(large / 1000).toFixed(2)} s`,
        target: { atMost: 5 },
      },
      {
        name: "an edit of a model to its graph and diagnostics",
        value: median(await editTimes(project)),
        unit: "ms",
        detail: "median of 10",
      },
    ];
  } finally {
    await Promise.all([project.close(), fourfold.close()]);
  }
}

async function graphTime(project: Project, count: number): Promise<number> {
  let output = "";
  const time = await milliseconds(
    async () => ({ output } = await project.daglens("graph", "--json")),
  );
  const { assets, checks, unknown } = JSON.parse(output);
  if (assets.length !== count + 1 || checks.length !== count * 2 || unknown.length > 0)
    throw new Error(`Read ${assets.length} assets and ${checks.length} checks.`);
  return time;
}

async function editTimes({ root }: Project): Promise<number[]> {
  const workspace = await openWorkspace({ folders: [root] });
  const times: number[] = [];
  for (let edit = 0; edit <= 10; edit++) {
    times.push(
      await milliseconds(() => {
        workspace.setText(
          join(root, "dbt/models/f1/m99.sql"),
          `select * from {{ ref('m${edit}') }}`,
        );
        checkWorkspace(workspace);
        const { deps } = workspace.locations[0].graph.assets.find(({ key }) => key === "dw/m99")!;
        if (deps.join() !== `dw/m${edit}`)
          throw new Error(`The edited model reads ${deps.join()}.`);
      }),
    );
  }
  return times.slice(1);
}

function generated(count: number): Record<string, string> {
  const models: Record<string, string> = {};
  const schemas: Record<string, string> = {};
  for (let index = 0; index < count; index++) {
    const folder = `f${Math.floor(index / perFolder)}`;
    const [first, second] =
      index === 0 ? ["source('raw', 'rows')"] : [`ref('m${index - 1}')`, `ref('m${index >> 1}')`];
    models[`${folder}/m${index}`] = `{{ config(materialized='table', tags=['${folder}']) }}
select a.id, {{ in_euros('a.cents') }} as amount
from {{ ${first} }} a
${second ? `join {{ ${second} }} b using (id)` : ""}
{% if is_incremental() %} where a.id > (select max(id) from {{ this }}) {% endif %}
`;
    const file = `dbt/models/${folder}/schema.yml`;
    schemas[file] = `${schemas[file] ?? "models:\n"}  - name: m${index}
    description: Model number ${index}.
    columns:
      - name: id
        data_tests: [unique, not_null]
`;
  }
  return {
    ...componentProject({
      models: `${dbtComponent}\n  translation:\n    key: "dw/{{ node.name }}"`,
    }),
    ...dbtProject(models),
    ...schemas,
    "dbt/models/sources.yml": "sources: [{name: raw, tables: [{name: rows}]}]",
    "dbt/macros/in_euros.sql": "{% macro in_euros(column) %}({{ column }} / 100){% endmacro %}",
  };
}
