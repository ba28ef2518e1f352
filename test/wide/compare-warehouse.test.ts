import { expect, test } from "vitest";
import { componentProject, dbtComponent, dbtProject, withDbt } from "../support/dbt.ts";
import { project } from "../support/fixtures.ts";
import { dedent } from "../support/project.ts";
import { compared } from "../compare/driver.ts";

test("a dbt view is copied before its parent changes, and dlt's marks of a load do not count", async () => {
  const it = project(
    {
      ...componentProject({ shop: dbtComponent }),
      ...dbtProject({
        orders: "{{ config(materialized='table') }} select range as id, 10 as price from range(3)",
        again: "select * from {{ ref('doubled') }}",
        doubled: "select id, 2 * price as price from {{ ref('orders') }} where id > 0",
      }),
      "src/shop/defs/till.py": dedent(`
        import dagster as dg, dlt
        from dagster_dlt import DagsterDltResource, dlt_assets

        @dlt.source
        def till():
            rows = [{"item": "tea", "price": 3}, {"item": "jam", "price": 4}]
            yield dlt.resource(rows, name="sales", write_disposition="replace")

        @dlt_assets(dlt_source=till(), dlt_pipeline=dlt.pipeline("loads", destination="duckdb", dataset_name="raw"))
        def loads(context: dg.AssetExecutionContext):
            yield from DagsterDltResource().run(context=context)`),
    },
    withDbt,
  );
  await it.keepRunner();
  // dlt makes its folder anew as it loads, and fails if another step imports it at that moment.
  const oneAtATime = { execution: { config: { multiprocess: { max_concurrent: 1 } } } };
  const words = [
    "orders,doubled,again,dlt_till_sales",
    "--config-json",
    JSON.stringify(oneAtATime),
  ];
  await it.succeed("materialize", ...words);
  it.edit("dbt/models/orders.sql", "10 as", "11 as");
  it.edit("src/shop/defs/till.py", `"price": 4`, `"price": 5`);
  expect((await compared(it, ...words)).values).toMatchObject({
    orders: { key: ["id"], rows: { changed: 3 } },
    doubled: { rows: { changed: 2 }, shifts: [{ before: { max: "20" }, after: { max: "22" } }] },
    again: { rows: { changed: 2 } },
    dlt_till_sales: { key: ["item"], rows: { before: 2, added: 0, changed: 1 } },
  });
});
