/** The editor's features in SQL models and in `defs.yaml`. */
import { expect, test } from "vitest";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { componentFile, dbtComponent, dbtFiles } from "../testing/dbt.ts";
import { marked, placeNames } from "../testing/markers.ts";
import { root, workspaceOf } from "../testing/workspace.ts";
import { completeComponent } from "./completion/components.ts";
import { Statuses } from "./core/statuses.ts";
import { lensesIn } from "./lenses/lenses.ts";
import { definitionsAt, referencesAt } from "./navigation/references.ts";
import { renameAt } from "./rename/rename.ts";

const python = (body: string) => ({ "shop/defs/assets.py": `import dagster as dg\n${body}` });

test("a model, a test and a component have lenses", async () => {
  const workspace = await workspaceOf(
    dbtFiles({
      a: "select 1",
      b: "{{ ref('a') }}",
      "dbt/tests/sane.sql": "{{ ref('b') }}",
      "dbt/analyses/loose.sql": "{{ ref('b') }}",
      [componentFile]: `${dbtComponent}---\ntype: dagster_fivetran.FivetranAccountComponent`,
    }),
  );
  const statuses = new Statuses();
  const built = {
    key: "a",
    attempt: { state: "succeeded", at: 0 },
    latest: { metadata: {} },
    checks: [],
  };
  statuses.replace(root, [built as unknown as AssetStatus]);
  const lensesOf = (file: string) => lensesIn(workspace, statuses, {}, `${root}/${file}`);
  const titles = (file: string) =>
    lensesOf(file).map(
      ({ range, command }) => `${range.start.line} ${command!.title.replace(/^\$\(.*?\) /, "")}`,
    );

  expect(titles("dbt/models/a.sql")).toEqual([
    "0 Materialize",
    "0 Debug",
    "0 Lineage",
    "0 succeeded",
    "0 Materialize and compare",
  ]);
  expect(lensesOf("dbt/models/b.sql")[0].command!.arguments).toMatchObject([
    { selection: { keys: ["b"] } },
  ]);
  expect(titles("dbt/tests/sane.sql")).toEqual(["0 Run check", "0 Debug"]);
  expect(titles("dbt/analyses/loose.sql")).toEqual([]);
  expect(titles(componentFile)).toEqual([
    "0 Materialize 2 assets",
    "0 Debug",
    "0 Lineage",
    "0 1 of 2 materialized",
    "0 Materialize and compare",
    expect.stringMatching(/^4 Known once loaded: the component Fivetran/),
  ]);
});

test.for<Record<string, string>>([
  { a: "«»select 1", b: "{{ ref('‸a') }}" },
  { a: "«»{{ config(materialized='ephemeral') }}", b: "{{ ref('‸a') }}" },
  { a: "«»select 1", ...python('@dg.asset(deps=["‸a"])\ndef report(): ...') },
  { a: "«»select 1", "dbt/models/schema.yml": "models:\n  - name: ‸a" },
  {
    a: "{{ source('raw', 'til‸ls') }}",
    ...python('@dg.asset(key_prefix="raw")\ndef «tills»(): ...'),
  },
  {
    a: "{{ source('raw', 'til‸ls') }}",
    "dbt/models/sources.yml": "sources: [{name: raw, tables: [{name: «tills»}]}]",
  },
  {
    a: "«»select 1",
    "shop/defs/more/defs.yaml":
      "type: dagster.PythonScriptComponent\nattributes:\n  assets: [{key: b, deps: [‸a]}]",
  },
  { [componentFile]: "type: shop.parts.Ex‸port", "shop/parts.py": "class «Export»: ..." },
])("go to definition crosses languages: %j", async (files) => {
  const { workspace, cursor, expected } = await marked(dbtFiles(files));
  expect(placeNames(definitionsAt(workspace, ...cursor))).toEqual(expected);
});

test("the references of a model are in SQL, YAML and Python", async () => {
  const { workspace, cursor, expected } = await marked(
    dbtFiles({
      orders: "select ‸1",
      b: "{{ ref('«orders»') }} join {{ ref('«orders»') }}",
      c: "select 1",
      "dbt/models/schema.yml": `
        models:
          - name: «orders»
          - name: c
            data_tests: [{relationships: {to: ref('«orders»'), field: id}}]`,
      ...python('@dg.asset(deps=[«"orders"»])\ndef report(): ...'),
    }),
  );
  expect(placeNames(referencesAt(workspace, ...cursor, false))).toEqual(expected);
});

test("a model is not renamed from Python", async () => {
  const { workspace, cursor } = await marked(
    dbtFiles({ a: "select 1", ...python('@dg.asset(deps=["‸a"])\ndef report(): ...') }),
  );
  expect(renameAt(workspace, ...cursor, "b")).toEqual({
    refusal: expect.stringContaining("from dbt"),
  });
});

const parts = `
  import dagster as dg
  from typing import Literal
  @dg.template_var
  def site(): return "north"
  class Export(dg.Component, dg.Model, dg.Resolvable):
      table: str
      format: Literal["csv", "json"] = "csv"
      def build_defs(self, context): return dg.Definitions()`;

test.for([
  ["type: ‸", ["shop.parts.Export", "dagster_dbt.DbtProjectComponent"], []],
  [`${dbtComponent}po‸`, ["post_processing", "template_vars_module"], ["type", "attributes"]],
  [`${dbtComponent}  se‸`, ["select", "translation"], ["project"]],
  [`${dbtComponent}  translation:\n    ‸`, ["key", "group_name"], ["select"]],
  [`${dbtComponent}  prepare_if_dev: ‸`, ["true", "false"], []],
  [`${dbtComponent}  include_metadata:\n    - ‸`, ["row_count"], []],
  [`${dbtComponent}  translation:\n    key: "{{ ‸`, ["node", "spec", "env"], ["asset"]],
  [`${dbtComponent}  translation:\n    key: "a/{{ node.n‸ }}"`, ["name"], ["env"]],
  [`${dbtComponent}  select: "{{ ‸ }}"`, ["context"], ["node"]],
  [
    `${dbtComponent}---\ntype: shop.parts.Export\nattributes:\n  ‸`,
    ["table", "format"],
    ["select"],
  ],
  ["type: shop.parts.Export\nattributes:\n  format: ‸", ["csv", "json"], []],
  [
    'type: shop.parts.Export\ntemplate_vars_module: shop.parts\nattributes:\n  table: "{{ ‸',
    ["site"],
    [],
  ],
] as const)("%j is completed", async ([yaml, offered, withheld]) => {
  const { workspace, cursor } = await marked(
    dbtFiles({ [componentFile]: yaml, "shop/parts.py": parts }),
  );
  const labels = completeComponent(workspace, ...cursor).map(({ label }) => label);
  expect(labels).toEqual(expect.arrayContaining([...offered]));
  expect(withheld.filter((label) => labels.includes(label))).toEqual([]);
});
