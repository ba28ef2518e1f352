"""A sensor is given both `job` and `job_name`. Dagster 1.13 refuses to load it."""

import dagster as dg


@dg.asset
def stock() -> None: ...


refill = dg.define_asset_job("refill")


@dg.sensor(job=refill, job_name="refill")  # error: [exclusive-arguments]
def on_drop():
    return dg.SkipReason("quiet")


defs = dg.Definitions(assets=[stock], sensors=[on_drop])
