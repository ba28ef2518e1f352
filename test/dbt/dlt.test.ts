import { expect, test } from "vitest";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { materialize, tryPreview, withDbt } from "../support/dbt.ts";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

test("a dlt resource's table is previewed, under the names that dlt gave it", async () => {
  const it = project(
    definitions(`
      import dlt
      from dagster_dlt import DagsterDltResource, dlt_assets

      @dlt.source
      def till():
          yield dlt.resource([{"Item": "tea", "price": 3}], name="sales", table_name="DailySales")
          yield dlt.resource([{"item": "cup"}], name="refunds")

      @dlt_assets(dlt_source=till(), dlt_pipeline=dlt.pipeline("shop", destination="duckdb", dataset_name="Raw Data"))
      def loads(context: dg.AssetExecutionContext, loader: DagsterDltResource):
          yield from loader.run(context=context)

      defs = dg.Definitions(assets=[loads], resources={"loader": DagsterDltResource()})`),
    withDbt,
  );
  const missing = { problem: { code: "preview-table-missing" } };
  expect(await tryPreview(it, "dlt_till_sales")).toMatchObject(missing);
  expect(it.read("shop.duckdb")).toBe("");

  expect((await materialize(it, "dlt_till_sales")).summary.state).toBe("succeeded");
  const { copy, rows } = valueOf(await tryPreview(it, "dlt_till_sales"));
  expect(copy.source).toBe(`"raw_data"."daily_sales" in ${it.root}/shop.duckdb`);
  expect(copy.columns.slice(0, 2)).toMatchObject([
    { name: "item", type: "VARCHAR" },
    { name: "price", type: "BIGINT" },
  ]);
  expect(rows.map((row) => row.slice(0, 2))).toEqual([["tea", "3"]]);
  expect(await tryPreview(it, "dlt_till_refunds")).toMatchObject(missing);
});
