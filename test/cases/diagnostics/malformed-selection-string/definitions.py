"""A selection string ends in an operator. Dagster 1.13 refuses to load it."""

import dagster as dg


@dg.asset(group_name="raw")
def stock() -> None: ...


job = dg.define_asset_job("j", "group:raw and")  # error: [malformed-selection]
defs = dg.Definitions(assets=[stock], jobs=[job])
