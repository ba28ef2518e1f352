"""Dagster's own asset daemon, one tick at a time, in a world where things happen at random.

Each line of input is a command, and is answered with a line of JSON.
"""

import inspect
import json
import random
import sys
import time
import warnings

import dagster as dg
from dagster._core.events import StepMaterializationData
from dagster._core.execution.backfill import BulkActionStatus
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster._core.workspace.load_target import WorkspaceFileTarget
from dagster._daemon.asset_daemon import AssetDaemon

warnings.simplefilter("ignore")
chance = random.Random(int(sys.argv[1]))
instance = dg.DagsterInstance.get()


def happen(graph):
    for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.QUEUED])):
        if chance.random() < 0.7:
            finish(run, graph)
    for backfill in instance.get_backfills(status=BulkActionStatus.REQUESTED):
        if chance.random() < 0.7:
            cells = backfill.get_asset_backfill_data(graph).target_subset.iterate_asset_partitions()
            for key, partition in sorted(cells, key=str):
                report(key, partition)
            instance.update_backfill(backfill.with_status(BulkActionStatus.COMPLETED_SUCCESS))
    for key in sorted(graph.get_all_asset_keys()):
        partitions = graph.get(key).partitions_def
        for partition in partitions.get_partition_keys() if partitions else [None]:
            if chance.random() < (0.1 if graph.get(key).parent_keys else 0.5):
                report(key, partition)


def report(key, partition):
    instance.report_runless_asset_event(dg.AssetMaterialization(key, partition=partition))


def finish(run, graph):
    built = [key for key in sorted(run.asset_selection or []) if chance.random() < 0.8]
    for key in built:
        partition = run.tags.get("dagster/partition") if graph.get(key).partitions_def else None
        data = StepMaterializationData(dg.AssetMaterialization(key, partition=partition))
        event = dg.DagsterEvent("ASSET_MATERIALIZATION", run.job_name, event_specific_data=data)
        instance.report_dagster_event(event, run.run_id)
    ending = (
        "PIPELINE_SUCCESS" if len(built) == len(run.asset_selection or []) else "PIPELINE_FAILURE"
    )
    instance.report_dagster_event(dg.DagsterEvent(ending, run.job_name), run.run_id)


def tick(daemon, workspace, sensor):
    time.sleep(1)
    began = time.time()
    extra = {"submit_threadpool_executor": None}
    taken = inspect.signature(daemon._run_iteration_impl).parameters
    done = daemon._run_iteration_impl(
        workspace,
        threadpool_executor=None,
        amp_tick_futures={},
        debug_crash_flags={},
        **{name: value for name, value in extra.items() if name in taken},
    )
    list(done or [])
    (latest,) = instance.get_ticks(sensor.get_remote_origin_id(), sensor.selector_id, limit=1)
    assert latest.timestamp >= began and latest.error is None, latest.error
    return [line for request in latest.run_requests or [] for line in lines_of(request)]


def lines_of(request):
    if request.asset_graph_subset:
        cells = request.asset_graph_subset.iterate_asset_partitions()
        return [f"backfill {key.to_user_string()} {partition or ''}" for key, partition in cells]
    keys = [*request.asset_selection, *(request.asset_check_keys or [])]
    names = ",".join(sorted(key.to_user_string() for key in keys))
    return [f"run {names} {request.partition_key or ''}"]


with WorkspaceProcessContext(instance, WorkspaceFileTarget(["workspace.yaml"])) as workspace:
    context = workspace.create_request_context()
    (repository,) = context.get_code_location("lower").get_repositories().values()
    sensor = repository.get_sensor("conditions")
    instance.start_sensor(sensor)
    daemon = AssetDaemon(settings={}, pre_sensor_interval_seconds=0)
    for command in sys.stdin:
        answer = (
            tick(daemon, workspace, sensor) if "tick" in command else happen(context.asset_graph)
        )
        print("answer", json.dumps(answer), flush=True)
