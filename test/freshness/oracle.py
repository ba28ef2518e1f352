"""Holds the worker's freshness against Dagster's daemon, on random policies and a pretend clock."""

import json
import random
import sys
from datetime import datetime, timedelta, timezone
from types import SimpleNamespace

import dagster as dg
from dagster._core.loader import LoadingContextForTest
from dagster._core.test_utils import freeze_time
from dagster._daemon.freshness import FreshnessDaemon

sys.path.insert(0, sys.argv[1])
from daglens_worker.current import freshness

chance = random.Random(1)
CRONS = {"0 * * * *": 60, "*/15 * * * *": 15, "30 2 * * *": 1380, "0 9 * * 1-5": 1380}
ZONES = ["UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata"]
# Just before Berlin's clocks change, in spring and in autumn.
STARTS = [datetime(2025, *day, tzinfo=timezone.utc).timestamp() for day in ((3, 29), (10, 25))]


def random_policy():
    if chance.random() < 0.3:
        fail = timedelta(minutes=chance.randint(2, 3000))
        return dg.FreshnessPolicy.time_window(fail, chance.choice([None, fail / 2]))
    cron, longest = chance.choice(list(CRONS.items()))
    early = timedelta(minutes=chance.choice([1, longest, chance.randint(1, longest)]))
    return dg.FreshnessPolicy.cron(cron, early, chance.choice(ZONES))


def graph_of(specs):
    return dg.Definitions(assets=specs).resolve_asset_graph()


def materialize(instance, key, at):
    with freeze_time(at):
        instance.report_runless_asset_event(dg.AssetMaterialization(key))
    assert instance.get_latest_materialization_event(key).timestamp == at


def run_daemon(instance, graph):
    context = LoadingContextForTest(instance)
    context.asset_graph = graph
    list(FreshnessDaemon().run_iteration(SimpleNamespace(create_request_context=lambda: context)))


def state_in(instance, key):
    record = instance.get_freshness_state_records([key]).get(key)
    return record and record.freshness_state.value


def deadline_cases():
    """Dagster's verdicts around our deadlines, and at other times."""
    instance = dg.DagsterInstance.ephemeral()
    freshness.instance = lambda: instance
    for number in range(int(sys.argv[2])):
        key = dg.AssetKey(f"a{number}")
        graph = graph_of([dg.AssetSpec(key, freshness_policy=random_policy())])
        built = chance.choice(STARTS) + chance.choice([900, 1.25]) * chance.randrange(200)
        materialize(instance, key, built)
        policy = freshness.describe_policy(graph.get(key))
        (deadlines,) = freshness.deadlines({key.path[0]: policy["recipe"]}).values()
        near = [at / 1000 + step for at in deadlines.values() for step in (-0.5, 0.5)]
        verdicts = []
        for at in [built, *near, *(built + chance.uniform(0, 4 * 86400) for _ in range(2))]:
            with freeze_time(at):
                run_daemon(instance, graph)
            verdicts.append([at * 1000, state_in(instance, key)])
        yield {"policy": policy["summary"], "deadlines": deadlines, "verdicts": verdicts}


print(json.dumps(list(deadline_cases())))
