"""Shows automation conditions each asset's freshness as it is now.

They read the state that Dagster's daemon last wrote. With no daemon nobody writes it, and a test
tick or an explanation must not.
"""

from __future__ import annotations

from typing import Any

from daglens_worker.current.freshness import evaluators, policy_of


def show_to(view: Any) -> None:
    stock = getattr(view, "compute_subset_with_freshness_state", None)
    if stock is None or not getattr(view.instance, "freshness_enabled", False):
        return

    async def compute(key: Any, state: Any) -> Any:
        node = view.asset_graph.get(key)
        if (policy := policy_of(node)) is None:
            return await stock(key, state)
        present = await evaluators()[policy.__class__]().evaluate_freshness(view, node)
        return view.get_full_subset(key=key) if present == state else view.get_empty_subset(key=key)

    view.compute_subset_with_freshness_state = compute
