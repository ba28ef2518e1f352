import { expect, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { fieldAt } from "../../common/model/config/schema.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { sharedProject } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

const shop = sharedProject(
  definitions(`
    import duckdb, pandas, pydantic

    class Top(dg.Config):
        limit: int = pydantic.Field(3, gt=0, description="How many")

    @dg.asset
    def orders(config: Top):
        return pandas.DataFrame({"id": range(600), "note": ["<b>", None] * 300})

    @dg.asset
    def totals(orders):
        duckdb.sql("copy (select 7::int as total) to 'totals.parquet'")
        return dg.MaterializeResult(metadata={"path": "totals.parquet", "nan": float("nan")})

    @dg.asset
    def export():
        with open("export.csv", "w", encoding="utf-8-sig") as file: file.write("città;n\\r\\nRoma;1.5\\r\\n")
        return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path("export.csv")})

    @dg.asset
    def silent() -> None: ...

    @dg.asset
    def empty(): return None`),
);

async function preview(asset: string) {
  return (await shop.runner()).calls.preview({ ...shop.site, asset: asset as AssetKey });
}

test("a preview comes from the IO manager or from the file in the metadata", async () => {
  expect((await shop.run("orders,totals,export")).summary.state).toBe("succeeded");
  const orders = valueOf(await preview("orders"));
  expect(orders).toMatchObject({ copy: { source: "io_manager", rows: 600 } });
  expect(orders.copy.columns[0]).toMatchObject({ name: "id", type: "int64" });
  expect([orders.rows.length, ...orders.rows.slice(0, 2)]).toEqual([
    200,
    ["0", "<b>"],
    ["1", null],
  ]);
  expect(valueOf(await preview("totals"))).toMatchObject({
    copy: { columns: [{ name: "total", type: "INTEGER" }] },
    rows: [["7"]],
  });
  expect(valueOf(await preview("export"))).toMatchObject({
    copy: {
      columns: [
        { name: "città", type: "VARCHAR" },
        { name: "n", type: "DOUBLE" },
      ],
    },
    rows: [["Roma", "1.5"]],
  });
  expect(await preview("silent")).toMatchObject({ problem: { code: "preview-never-built" } });
  await shop.run("silent");
  expect(await preview("silent")).toMatchObject({
    problem: { code: "preview-not-built" },
  });
  await shop.run("empty");
  expect(await preview("empty")).toMatchObject({
    problem: { code: "preview-without-value" },
  });
});

test("the launch form's schema has Pydantic's limits", async () => {
  const { calls } = await shop.runner();
  const { schema } = valueOf(
    await calls.launchForm({ ...shop.site, selection: { kind: "query", query: "orders" } }),
  );
  expect(fieldAt(schema, ["ops", "orders", "config", "limit"])).toMatchObject({
    default: 3,
    description: "How many",
    constraints: { gt: 0 },
  });
});
