"""A job selects a misspelt group. Dagster 1.13 loads it, with an empty job."""

import dagster as dg


@dg.asset(group_name="finance")
def stock() -> None: ...


job = dg.define_asset_job("j", dg.AssetSelection.groups("finanse"))  # warning: [unknown-selected-group]
defs = dg.Definitions(assets=[stock], jobs=[job])
