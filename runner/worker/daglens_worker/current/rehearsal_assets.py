"""The job that `rehearsal` runs: a little of everything that most steps do."""

import dagster as dg

daily = dg.DailyPartitionsDefinition(start_date="2024-01-01", end_date="2024-01-03")


@dg.asset(partitions_def=daily)
def source(context: dg.AssetExecutionContext) -> dg.Output[str]:
    context.log.info("rehearsing")
    return dg.Output(context.partition_key, metadata={"rows": 1})


@dg.asset(partitions_def=daily)
def derived(source: str) -> None: ...


@dg.asset_check(asset=derived)
def is_sound() -> dg.AssetCheckResult:
    return dg.AssetCheckResult(passed=True)


defs = dg.Definitions(assets=[source, derived], asset_checks=[is_sound])
