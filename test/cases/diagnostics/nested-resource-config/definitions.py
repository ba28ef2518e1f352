"""A job's config sets a nested resource as if it were a field. Dagster 1.13 loads it, and refuses the launch."""

import dagster as dg


class Login(dg.ConfigurableResource):
    user: str


class Store(dg.ConfigurableResource):
    login: dg.ResourceDependency[Login]
    bucket: str


@dg.asset
def upload(store: Store) -> None: ...


job = dg.define_asset_job("send", config={"resources": {"store": {"config": {"bucket": "b", "login": {"user": "x"}}}}})  # error: [unknown-config-field]
defs = dg.Definitions(assets=[upload], jobs=[job], resources={"store": Store(login=Login(user="u"), bucket="a")})
