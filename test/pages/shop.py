from typing import Optional

import dagster as dg
from pydantic import Field

days = dg.DailyPartitionsDefinition(start_date="2024-01-01", end_date="2024-01-22")
weeks = dg.WeeklyPartitionsDefinition(start_date="2024-01-01", end_date="2024-01-22", day_offset=1)
regions = dg.StaticPartitionsDefinition(["north", "south"])


class Export(dg.Config):
    limit: Optional[int] = 10
    prefix: str = "shop"
    columns: Optional[list[str]] = Field(default=["item"])


@dg.asset(partitions_def=regions)
def export(config: Export) -> None:
    print(repr(config))


@dg.asset(partitions_def=days)
def daily() -> None: ...


@dg.asset(partitions_def=weeks, deps=[daily])
def weekly() -> None: ...


@dg.asset(partitions_def=dg.MultiPartitionsDefinition({"day": days, "region": regions}))
def grid() -> None: ...


@dg.asset
def prices(context):
    context.add_output_metadata({"year": 2024})
    return [{"item": "tea"}]


@dg.op(out=dg.DynamicOut())
def split():
    for shard in "ab":
        yield dg.DynamicOutput(shard, shard)


@dg.op
def load(shard):
    print("loading", shard)


@dg.job
def shards():
    split().map(load)


defs = dg.Definitions(assets=[export, daily, weekly, grid, prices], jobs=[shards])
