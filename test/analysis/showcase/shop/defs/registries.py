"""Definitions that come out of classes, and out of functions that are changed by hand."""

import functools

import dagster as dg

from shop.common import Warehouse


class Feed:
    known = []  # noqa: RUF012

    def __init_subclass__(cls, group="feeds"):
        cls.group = group
        Feed.known.append(cls)

    def load(self, context, outlook): ...


class Weather(Feed): ...


class Traffic(Feed, group="roads"): ...


feeds = [dg.asset(name=f.__name__.lower(), group_name=f.group)(f().load) for f in Feed.known]


def logged(fn):
    def wrapper(*args, **kwargs):
        return fn(*args, **kwargs)

    return functools.update_wrapper(wrapper, fn)


def forecast(weather, warehouse): ...


forecast.__annotations__["warehouse"] = Warehouse
locals()["forecast_asset"] = dg.asset(logged(forecast))


@dg.asset(partitions_def=dg.WeeklyPartitionsDefinition("2025-01-01", day_offset=2, hour_offset=4))
def outlook(): ...


outlook_schedule = dg.build_schedule_from_partitioned_job(
    dg.define_asset_job("outlooks", dg.AssetSelection.key_substring("outl")), minute_of_hour=7
)


@dg.op
def count(): ...


@dg.op
def announce(total): ...


announcing = dg.GraphDefinition(
    name="announcing",
    node_defs=[count, announce],
    dependencies={
        dg.NodeInvocation("announce", "say"): {"total": dg.DependencyDefinition("count")}
    },
).to_job()
