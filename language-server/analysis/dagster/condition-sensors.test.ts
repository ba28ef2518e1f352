/** test/automation/condition-sensors.test.ts compares plain Python definitions with Dagster. */
import { expect, test } from "vitest";
import { graphOf } from "../../testing/graphs.ts";

async function covered(method: string) {
  const { sensors } = await graphOf({
    "dbt_project.yml": "name: shop",
    "models/orders.sql": "select 1",
    "models/sales.sql":
      "{{ config(meta={'dagster': {'auto_materialize_policy': {'type': 'eager'}}}) }} select 1",
    "definitions.py": `
      import dagster as dg
      from dagster_dbt import DagsterDbtTranslator, DbtProject, dbt_assets
      class Translator(DagsterDbtTranslator):
          ${method}
      @dbt_assets(manifest=DbtProject(".").manifest_path, dagster_dbt_translator=Translator())
      def models(): ...
      defs = dg.Definitions([models])`,
  });
  return sensors.map(({ covers }) => covers?.map(({ asset }) => asset).sort());
}

test("a dbt model gets its condition from its meta, or from either hook of the translator", async () => {
  expect(await covered("pass")).toEqual([["sales"]]);
  expect(await covered("def get_automation_condition(self, props): return None")).toEqual([]);
  expect(
    await covered(
      "def get_auto_materialize_policy(self, props): return dg.AutoMaterializePolicy.eager()",
    ),
  ).toEqual([["orders", "sales"]]);
});
