"""A first pipeline. Click Materialize above an asset."""

import dagster as dg


@dg.asset
def orders() -> list[int]:
    """The price of each order."""
    return [12, 30, 8]


@dg.asset
def revenue(orders: list[int]) -> int:
    """Its parameter names the asset that it is made from."""
    total = sum(orders)
    print(f"{len(orders)} orders came to {total}")
    return total


defs = dg.Definitions(assets=[orders, revenue])
