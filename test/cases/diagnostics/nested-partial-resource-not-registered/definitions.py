"""A nested resource is configured at launch, and has no key of its own. Dagster 1.13 refuses to load it."""

import dagster as dg


class Login(dg.ConfigurableResource):
    user: str


class Store(dg.ConfigurableResource):
    login: Login


@dg.asset
def upload(store: Store) -> None: ...


defs = dg.Definitions(assets=[upload], resources={"store": Store(login=Login.configure_at_launch())})  # error: [missing-resource]
