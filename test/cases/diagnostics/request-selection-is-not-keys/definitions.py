"""A run request is given an `AssetSelection` in place of keys. Dagster 1.13 loads it, and the tick fails."""

import dagster as dg


@dg.asset
def stock() -> None: ...


@dg.sensor(asset_selection=dg.AssetSelection.all())
def on_drop():
    return dg.RunRequest(asset_selection=dg.AssetSelection.assets(stock))  # error: [invalid-run-request]


defs = dg.Definitions(assets=[stock], sensors=[on_drop])
