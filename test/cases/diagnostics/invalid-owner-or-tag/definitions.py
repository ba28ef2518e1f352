"""An owner is neither an email address nor a team. Dagster 1.13 refuses to load it."""

import dagster as dg


@dg.asset(owners=["data-platform"])  # error: [invalid-owner]
def stock() -> None: ...


defs = dg.Definitions(assets=[stock])
