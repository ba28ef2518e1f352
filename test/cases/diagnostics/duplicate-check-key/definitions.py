"""One asset declares the same check twice. Dagster 1.13 refuses to load it."""

import dagster as dg


@dg.asset(check_specs=[dg.AssetCheckSpec("not_empty", asset="stock"), dg.AssetCheckSpec("not_empty", asset="stock")])  # error: [duplicate-check]
def stock():
    return dg.MaterializeResult(check_results=[dg.AssetCheckResult(passed=True, check_name="not_empty")])


defs = dg.Definitions(assets=[stock])
