"""A time window mapping points at static partitions. Dagster 1.13 loads it, and `dagster definitions validate` refuses it."""

import dagster as dg


@dg.asset(partitions_def=dg.StaticPartitionsDefinition(["n", "s"]))
def till() -> None: ...


@dg.asset(
    partitions_def=dg.DailyPartitionsDefinition(start_date="2025-01-01"),
    deps=[dg.AssetDep(till, partition_mapping=dg.TimeWindowPartitionMapping(start_offset=-1))],  # error: [invalid-partition-mapping]
)
def takings() -> None: ...


defs = dg.Definitions(assets=[till, takings])
