"""An input joins daily partitions in two time zones. Dagster 1.13 loads it, and `dagster definitions validate` refuses it."""

import dagster as dg

LOCAL = dg.DailyPartitionsDefinition(start_date="2025-01-01", timezone="Europe/Oslo")
UTC = dg.DailyPartitionsDefinition(start_date="2025-01-01")


@dg.asset(partitions_def=LOCAL)
def meter_reads() -> int:
    return 1


@dg.asset(partitions_def=UTC)
def usage(meter_reads: int) -> int:  # error: [invalid-partition-mapping]
    return meter_reads


defs = dg.Definitions(assets=[meter_reads, usage])
