"""A `Config` class uses Dagster's `Field` in place of Pydantic's. Dagster 1.13 refuses to load it."""

import dagster as dg


class Fetch(dg.Config):
    host: str = dg.Field(str, default_value="h")  # error: [invalid-config-schema]


@dg.asset
def pull(config: Fetch) -> None: ...


defs = dg.Definitions(assets=[pull])
