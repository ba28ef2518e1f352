import dagster as dg
from shop.common import regions

rates = dg.AssetSpec("rates")


class Limits(dg.Config):
    rows: int = 10


@dg.asset(ins={"people": dg.AssetIn(["raw", "customers"]), "stock": dg.AssetIn(key_prefix="old")})
def revenue(config: Limits, people, stock): ...


@dg.multi_asset(
    outs={"gross": dg.AssetOut(key_prefix="margin"), "net": dg.AssetOut(key="net_margin")},
    internal_asset_deps={
        "gross": {dg.AssetKey("revenue")},
        "net": {dg.AssetKey(["margin", "gross"])},
    },
)
def margins(revenue): ...


@dg.multi_asset(
    specs=[dg.AssetSpec(f"top_{n}", deps=[revenue, dg.AssetDep(rates)]) for n in (3, 10)],
    check_specs=[dg.AssetCheckSpec("sorted", asset="top_3")],
    partitions_def=regions,
    group_name="rankings",
)
def rankings(): ...


@dg.op
def render(revenue): ...


@dg.graph_asset
def chart(revenue):
    return render(revenue)


bounds = dg.build_metadata_bounds_checks(assets=[revenue], metadata_key="rows", min_value=1)
reports = dg.define_asset_job(
    "reports", dg.AssetSelection.assets(revenue).downstream() - dg.AssetSelection.groups("rankings")
)
refresh = dg.define_asset_job("refresh", "+key:joined or group:legacy")
nightly = dg.ScheduleDefinition(job=reports, cron_schedule="0 3 * * *")


@dg.asset_sensor(asset_key=dg.AssetKey("rates"), job=refresh)
def on_new_rates(): ...
