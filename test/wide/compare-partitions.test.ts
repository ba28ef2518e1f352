/** `--compare` over a range and over retries, and `preview` of a partition that does not exist. */
import { expect, test } from "vitest";
import { command, compared } from "../compare/driver.ts";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

test("each partition of a range is compared, and a file that they share only once", async () => {
  const it = project(
    definitions(`
      import json, pathlib
      def price(): return 3
      def rows(days): return [{"day": day, "price": price()} for day in days]
      ranged = dict(
          partitions_def=dg.DailyPartitionsDefinition("2024-01-01", end_date="2024-01-05"),
          backfill_policy=dg.BackfillPolicy.single_run())

      class ByDay(dg.IOManager):
          def handle_output(self, context, obj):
              for row in obj: pathlib.Path(row["day"]).write_text(json.dumps([row]))
          def load_input(self, context):
              file = pathlib.Path(context.asset_partition_key)
              return json.loads(file.read_text()) if file.exists() else []

      @dg.asset(io_manager_def=ByDay(), retry_policy=dg.RetryPolicy(), **ranged)
      def apart(context):
          assert context.retry_number
          return rows(context.partition_keys)
      @dg.asset(**ranged)
      def together(context) -> dg.MaterializeResult:
          pathlib.Path("all.json").write_text(json.dumps(rows(context.partition_keys)))
          return dg.MaterializeResult(metadata={"path": "all.json"})
      @dg.asset
      def whole(): return 1`),
  );
  await it.keepRunner();
  const range = (first: number) => [
    "apart,together",
    "--partition-range",
    `2024-01-0${first}...2024-01-03`,
  ];
  await it.succeed("materialize", ...range(2));
  it.edit("definitions.py", "return 3", "return 4");
  const { values } = await compared(it, ...range(1));
  expect(Object.keys(values)).toHaveLength(4);
  expect(values).toMatchObject({
    "apart 2024-01-01": { firstBuild: true, rows: { added: 1 } },
    "apart 2024-01-02": { rows: { added: 0, changed: 1 } },
    "apart 2024-01-03": { rows: { added: 0, changed: 1 } },
    together: { firstBuild: false, rows: { before: 2, added: 1, changed: 2 } },
  });

  await it.succeed("materialize", "whole");
  const refused = async (asset: string) =>
    (await command(it, "preview", asset, "--partition", "soon")).stderr;
  expect(await refused("apart")).toContain('There is no partition "soon"');
  expect(await refused("whole")).toContain("nothing in the selection is partitioned");
});
