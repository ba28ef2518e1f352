"""One small pipeline for each way that partitions can behave. Steps note their work in out.txt."""

import time
from pathlib import Path

import dagster as dg

ROLLUPS = ("total", "report")

days = dg.DailyPartitionsDefinition(start_date="2024-01-01", end_date="2024-01-04")
# Monday to Sunday, twice.
fortnight = dg.DailyPartitionsDefinition(start_date="2024-01-01", end_date="2024-01-15")
weeks = dg.WeeklyPartitionsDefinition(start_date="2024-01-01", end_date="2024-01-15", day_offset=1)
regions = dg.StaticPartitionsDefinition(["north", "south"])
customers = dg.DynamicPartitionsDefinition(name="customers")


def work(context, name):
    """A step fails while a file fail-NAME-KEY exists, and waits while hold-NAME-KEY does."""
    keys = [] if name in ROLLUPS else list(context.partition_keys)
    label = "-".join([name, *dict.fromkeys(keys[:1] + keys[-1:])])
    while Path(f"hold-{label}").exists():
        time.sleep(0.05)
    if Path(f"fail-{label}").exists():
        raise ValueError(f"{label} is broken")
    with open("out.txt", "a") as out:
        out.write(f"{label}\n")


def noting(name, **options):
    @dg.asset(name=name, **options)
    def asset(context) -> None:
        work(context, name)

    return asset


def reading_yesterday(name):
    yesterday = dg.TimeWindowPartitionMapping(start_offset=-1, end_offset=-1)
    return noting(name, partitions_def=days, deps=[dg.AssetDep(name, partition_mapping=yesterday)])


def berlin_hours(name, start, end):
    hours = dg.HourlyPartitionsDefinition(start_date=start, end_date=end, timezone="Europe/Berlin")
    return noting(name, partitions_def=hours, backfill_policy=dg.BackfillPolicy.single_run())


@dg.asset(partitions_def=days)
def edited(context) -> None:
    work(context, "edited")


@dg.asset_check(asset="checked", blocking=True)
def is_sound():
    return dg.AssetCheckResult(passed=not Path("unsound").exists())


@dg.op(out=dg.DynamicOut())
def split(context):
    work(context, "split")
    for shard in "ab":
        yield dg.DynamicOutput(shard, shard)


@dg.op
def load(context, shard):
    work(context, f"load_{shard}")


@dg.op
def publish(context, shards):
    work(context, "publish")


@dg.job(partitions_def=regions)
def shards():
    publish(split().map(load).collect())


single_run = dg.BackfillPolicy.single_run()
berlin_days = dg.DailyPartitionsDefinition(
    start_date="2024-10-26", end_date="2024-10-29", timezone="Europe/Berlin"
)

defs = dg.Definitions(
    assets=[
        noting("raw", partitions_def=days),
        noting("clean", partitions_def=days, deps=["raw"]),
        noting("total", deps=["clean"]),
        noting("first", partitions_def=days),
        noting("second", partitions_def=days, deps=["first"]),
        noting("daily", partitions_def=fortnight, backfill_policy=dg.BackfillPolicy.multi_run(5)),
        noting("weekly", partitions_def=weeks, deps=["daily"]),
        noting("loose_days", partitions_def=fortnight),
        noting("regional", partitions_def=regions),
        reading_yesterday("balance"),
        noting("checked", partitions_def=days, backfill_policy=single_run),
        noting("report", deps=["checked"]),
        berlin_hours("spring", "2024-03-31-00:00", "2024-04-01-00:00"),
        berlin_hours("autumn", "2024-10-26-00:00", "2024-10-29-00:00"),
        noting("autumn_days", partitions_def=berlin_days, deps=["autumn"]),
        noting("grid", partitions_def=dg.MultiPartitionsDefinition({"day": days, "in": regions})),
        noting("invoices", partitions_def=customers),
        noting("shared", partitions_def=days),
        edited,
    ],
    asset_checks=[is_sound],
    jobs=[shards, dg.define_asset_job("refresh", ["raw", "clean", "total"], tags={"team": "a"})],
)
