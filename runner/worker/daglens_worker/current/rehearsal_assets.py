"""The job that `rehearsal` runs: a little of everything that most steps do."""

import dagster as dg

daily = dg.DailyPartitionsDefinition(start_date="2024-01-01", end_date="2024-01-03")


class Settings(dg.Config):
    rows: int = 1


class Service(dg.ConfigurableResource[None]):
    name: str


@dg.asset(partitions_def=daily)
def source(context: dg.AssetExecutionContext, config: Settings, service: Service) -> dg.Output[str]:
    """Dagster parses docstrings."""
    context.log.info(service.name)
    return dg.Output(context.partition_key, metadata={"rows": config.rows})


@dg.asset(partitions_def=daily, deps=["external"])
def derived(source: str) -> None: ...


@dg.asset_check(asset=derived)
def is_sound() -> dg.AssetCheckResult:
    return dg.AssetCheckResult(passed=True)


defs = dg.Definitions(
    assets=[source, derived], asset_checks=[is_sound], resources={"service": Service(name="a")}
)
