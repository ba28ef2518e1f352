"""The back end for Dagster 1.9 and later. A back end is these four names."""

from daglens_worker.current import (
    clerk,
    config_schema,
    definitions,
    execution,
    graph,
    other_tools,
    partition_layout,
    planning,
    preview,
    selection,
    ticks,
)
from daglens_worker.current.instance import open_instance, open_run
from daglens_worker.current.rehearsal import rehearse

__all__ = ["CALLS", "READS_DOTENV", "open_instance", "rehearse"]

READS_DOTENV = True

CALLS = {
    "load": definitions.load,
    "describe": graph.describe,
    "select": selection.select,
    "partitionKeys": selection.partition_keys,
    "keysInRange": selection.keys_in_range,
    "selectAssets": selection.select_assets,
    "materialized": selection.materialized,
    "configSchema": config_schema.describe,
    "plan": planning.plan,
    "replan": planning.replan,
    "createRun": execution.create_run,
    "openRun": open_run,
    "execute": execution.execute,
    "previewValue": preview.preview_value,
    "watchRun": clerk.watch_run,
    "recordStep": clerk.record_step,
    "endRun": clerk.end_run,
    "hasRun": clerk.has_run,
    "isCanceling": clerk.is_canceling,
    **partition_layout.CALLS,
    **other_tools.CALLS,
    **ticks.CALLS,
}
