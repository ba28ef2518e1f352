"""A run request selects an asset outside its sensor's selection. Dagster 1.13 loads it, and the tick fails."""

import dagster as dg


@dg.asset
def stock() -> None: ...


@dg.asset
def prices() -> None: ...


@dg.sensor(asset_selection=[stock])
def on_drop():
    return dg.RunRequest(asset_selection=[dg.AssetKey("prices")])  # error: [invalid-run-request]


defs = dg.Definitions(assets=[stock, prices], sensors=[on_drop])
