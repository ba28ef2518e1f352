from pathlib import Path
from typing import Literal

import dagster as dg
from pydantic import Field

regions = dg.StaticPartitionsDefinition(["north", "south", "west"])


@dg.asset(partitions_def=regions, group_name="ingest", kinds={"csv"})
def orders(context):
    """One **CSV** a region. <b>Not bold</b>, [no link](command:workbench.action.quit)."""
    count = len(context.partition_key)
    path = Path(f"{context.partition_key}.csv")
    path.write_text("item,price\n" + "".join(f"item {n},{n}.5\n" for n in range(count)))
    return dg.MaterializeResult(metadata={"rows": count, "path": dg.MetadataValue.path(path)})


@dg.asset(deps=[orders], group_name="reports")
def totals():
    return [{"item": "tea", "total": -3}, {"item": "jam", "total": None}]


@dg.asset_check(asset=totals, blocking=True)
def positive():
    return dg.AssetCheckResult(passed=False, metadata={"bad_rows": 1})


@dg.asset(deps=[totals], group_name="reports")
def mail(): ...


class TopConfig(dg.Config):
    order: Literal["asc", "desc"] = "asc"
    limit: int = Field(gt=0, description="How many items to keep.")


@dg.asset(group_name="reports")
def top(config: TopConfig):
    print(f"keeping {config.limit} in {config.order} order")


defs = dg.Definitions(assets=dg.load_assets_from_current_module(), asset_checks=[positive])
