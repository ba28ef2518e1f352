"""A result names a check that is not declared. Dagster 1.13 loads it, and the step fails."""

import dagster as dg


@dg.asset(check_specs=[dg.AssetCheckSpec("has_rows", asset="stock")])
def stock():
    yield dg.Output(1)
    yield dg.AssetCheckResult(passed=True, check_name="has_row")  # error: [unknown-check]


defs = dg.Definitions(assets=[stock])
