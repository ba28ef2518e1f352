"""An unpartitioned asset reads every partition, and the default IO manager gives it a dict where it wants an int. Dagster 1.13 loads it, and the step fails."""

import dagster as dg


@dg.asset(partitions_def=dg.StaticPartitionsDefinition(["n", "s"]))
def sales() -> int:
    return 1


@dg.asset
def total(sales: int) -> int:  # error: [partitions-into-plain-type]
    return sales


defs = dg.Definitions(assets=[sales, total])
