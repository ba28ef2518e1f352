"""A check takes a second asset that is not in `additional_ins`. Dagster 1.13 refuses to load it."""

import dagster as dg


@dg.asset
def rates() -> int:
    return 1


@dg.asset
def invoices() -> int:
    return 2


@dg.asset_check(asset=invoices)
def has_rate(invoices, rates):  # error: [mismatched-inputs]
    return dg.AssetCheckResult(passed=invoices > rates)


defs = dg.Definitions(assets=[rates, invoices], asset_checks=[has_rate])
