"""A job leaves out the check that runs inside its asset. Dagster 1.13 refuses to load it."""

import dagster as dg


@dg.asset(check_specs=[dg.AssetCheckSpec("has_rows", asset="stock")])
def stock():
    return dg.MaterializeResult(check_results=[dg.AssetCheckResult(passed=True, check_name="has_rows")])


quick = dg.define_asset_job("quick", selection=dg.AssetSelection.assets(stock).without_checks())  # error: [split-multi-asset]
defs = dg.Definitions(assets=[stock], jobs=[quick])
