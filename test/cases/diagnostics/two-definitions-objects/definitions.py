"""The entry module holds two `Definitions`. Dagster 1.13 refuses to load it."""

import dagster as dg


@dg.asset
def stock() -> None: ...


@dg.asset
def prices() -> None: ...


stock_defs = dg.Definitions(assets=[stock])
defs = dg.Definitions.merge(stock_defs, dg.Definitions(assets=[prices]))  # error: [several-definitions]
