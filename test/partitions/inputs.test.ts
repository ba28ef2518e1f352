/** A run or a backfill leaves out nothing that it was asked for, and builds nothing else. */
import { beforeEach, expect, test } from "vitest";
import { project, sharedProject } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

const shop = sharedProject(
  definitions(`
    import os
    from dagster._core.definitions.partitions.mapping import UpstreamPartitionsResult
    days = dg.DailyPartitionsDefinition("2025-01-01", end_date="2025-01-09")
    def build(context):
        name = f"{context.asset_key.path[0]} {','.join(key[-2:] for key in context.partition_keys)}"
        assert not os.path.exists(f"fail {name}")
        note(name)
    def asset(name, partitions=days, **more):
        return dg.asset(name=name, partitions_def=partitions, **more)(build)
    def reading(parent, mapping): return [dg.AssetDep(parent, partition_mapping=mapping)]

    prices = asset("prices")
    change = asset("change", deps=reading(prices, dg.TimeWindowPartitionMapping(start_offset=-1)))
    left = asset("left", dg.StaticPartitionsDefinition(["aa", "bb"]))
    right = asset("right", dg.StaticPartitionsDefinition(["cc", "dd"]),
        deps=reading(left, dg.StaticPartitionMapping({"aa": "dd", "bb": "cc"})))
    fares = asset("fares")
    takings = asset("takings", deps=[fares], backfill_policy=dg.BackfillPolicy.single_run())

    class Pricing(dg.Config):
        rate: int = 1
    @dg.asset(partitions_def=days)
    def priced(config: Pricing):
        note(config.rate)
        open("rate.yaml", "w").write("ops: {priced: {config: {rate: 9}}}")

    lagged = asset("lagged", deps=reading(priced, dg.TimeWindowPartitionMapping(start_offset=-3)))

    class Crossed(dg.PartitionMapping):
        description = ""
        def validate_partition_mapping(self, *args, **kwargs): ...
        def get_downstream_partitions_for_partitions(self, *args, **kwargs): ...
        def get_upstream_mapped_partitions_result_for_partitions(self, *args, **kwargs):
            last = days.subset_with_partition_keys(["2025-01-08"])
            return UpstreamPartitionsResult(partitions_subset=last, required_but_nonexistent_subset=days.empty_subset())
    custom = asset("custom", deps=reading(prices, Crossed()))`),
);
beforeEach(() => shop.remove("out.txt"));

const daglens = (verb: string, words: string) =>
  shop.daglens(verb, "-f", "definitions.py", ...words.split(" "));

test("--missing-upstream builds what a mapping reads, and only what is missing", async () => {
  await daglens("materialize", "prices --partition 2025-01-02");
  await daglens("materialize", "change --partition 2025-01-02 --missing-upstream");
  await daglens("materialize", "change --partition 2025-01-03 --missing-upstream");
  expect(shop.notes()).toEqual(["prices 02", "prices 01", "change 02", "prices 03", "change 03"]);
});

test("partitionings that read alike are told apart, and a failed input stops the run", async () => {
  shop.write({ "fail left bb": "" });
  const failed = await daglens("materialize", "right --partition cc --missing-upstream");
  expect(failed).toMatchObject({
    code: 1,
    output: expect.stringMatching(/inputs are not all built.*AssertionError/),
  });
  shop.remove("fail left bb");
  expect(await shop.daglens("runs", "retry")).toMatchObject({ code: 0 });
  expect(shop.notes()).toEqual(["left bb", "right cc"]);
});

test("what a failure blocked counts as failed, also after its parent was repaired", async () => {
  shop.write({ "fail fares 02": "" });
  await daglens("backfill", "fares,takings --from 2025-01-01 --to 2025-01-02");
  shop.remove("fail fares 02");
  await daglens("materialize", "fares --partition 2025-01-02");
  shop.remove("out.txt");
  const { output } = await daglens("backfill", "fares,takings --only failed");
  expect(shop.notes()).toEqual(["takings 01,02"]);
  expect(output).toContain("Note: fares will not run");
});

test.for([
  [
    "materialize",
    'takings --partition-range 2025-01-01...2025-01-02 --tags {"dagster/partition":"2025-01-05"}',
    /tag dagster\/partition names other/,
  ],
  [
    "backfill",
    'fares --all --tags {"dagster/partition":"2025-01-01"}',
    /tag dagster\/partition would/,
  ],
  ["materialize", 'priced --latest --config-json {"ops":{"pricd":{}}}', /"pricd".*\s.*priced/],
] as const)("%s %s is refused", async ([verb, words, why]) => {
  expect(await daglens(verb, words)).toEqual({ code: 2, output: expect.stringMatching(why) });
  expect(shop.notes()).toEqual([]);
});

test("all of a backfill's runs get the config that it began with", async () => {
  shop.write({ "rate.yaml": "ops: {priced: {config: {rate: 5}}}" });
  await daglens("backfill", "priced --to 2025-01-02 --parallel 1 -c rate.yaml");
  expect(shop.notes()).toEqual(["5", "5"]);

  shop.remove("out.txt");
  shop.write({ "rate.yaml": "ops: {priced: {config: {rate: 7}}}" });
  await daglens("materialize", "lagged --partition 2025-01-08 --missing-upstream -c rate.yaml");
  expect(shop.notes()).toEqual(["7", "7", "7", "7", "lagged 08"]);
});

test("a mapping of the user's own marks a partition as outdated", async () => {
  expect(await daglens("materialize", "custom --partition 2025-01-01")).toMatchObject({ code: 0 });
  await daglens("materialize", "prices --partition 2025-01-08");
  expect((await daglens("status", "custom")).output).toContain("outdated 2025-01-01");
});

test("listing a million keys holds up no run, and ends with the runner", async () => {
  const big = project(
    definitions(`
      minutes = dg.TimeWindowPartitionsDefinition(cron_schedule="*/2 1-22 * * *", start="2019-01-01-01:00", end="2024-01-01-01:00", fmt="%Y-%m-%d-%H:%M")
      @dg.asset(partitions_def=minutes)
      def ticks(): ...
      @dg.asset
      def small(): ...`),
  );
  await big.run("small");
  const { calls } = await big.runner();
  let isListed = false;
  void calls.refreshPartitions(big.site).then(
    () => (isListed = true),
    () => undefined,
  );
  for (let turn = 0; turn < 3; turn++)
    expect((await big.run("small")).summary.state).toBe("succeeded");
  expect(isListed).toBe(false);
  await big.stopRunner();
  expect(big.processes()).toEqual([]);
});
