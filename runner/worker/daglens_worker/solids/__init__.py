"""The back end for Dagster 0.11 and 0.12. To the runner, a pipeline is a job and a solid an op."""

from __future__ import annotations

from daglens_worker.channel import Json
from daglens_worker.shared.patches import (
    direct_output,
    lasting_connections,
    log_mirror,
    migration_scripts,
)
from daglens_worker.shared.patching import Patch
from daglens_worker.solids import (
    clerk,
    definitions,
    execution,
    graph,
    limits,
    other_tools,
    partition_layout,
    planning,
    selection,
    ticks,
)
from daglens_worker.solids.instance import open_instance, open_run
from daglens_worker.solids.patches import (
    known_config,
    known_outputs,
    known_pipeline,
    quiet_console,
    tick_instance,
)
from daglens_worker.solids.rehearsal import rehearse

__all__ = [
    "CALLS",
    "LIBRARY_PATCHES",
    "PATCHES",
    "READS_DOTENV",
    "inject_secrets",
    "open_instance",
    "prepare_to_keep",
    "rehearse",
    "stored_state",
]

READS_DOTENV = False


def inject_secrets(location: str) -> bool:
    return False


def prepare_to_keep() -> None:
    """These versions have no asset graph to work out."""


def stored_state() -> object:
    return None


def states_used() -> Json:
    return {"dbt": [], "components": []}


PATCHES = [
    known_outputs.PATCH,
    known_config.PATCH,
    known_pipeline.PATCH,
    quiet_console.PATCH,
    tick_instance.PATCH,
    direct_output.PATCH,
    lasting_connections.PATCH,
    log_mirror.PATCH,
    migration_scripts.PATCH,
]

LIBRARY_PATCHES: list[Patch] = []

CALLS = {
    "statesUsed": states_used,
    "load": definitions.load,
    "describe": graph.describe,
    "select": selection.select,
    "partitionKeys": selection.partition_keys,
    "makers": selection.refuse_makers,
    "prepareJob": selection.prepare_job,
    "readConfig": planning.as_recorded,
    "configSchema": planning.config_schema,
    "plan": planning.plan,
    "replan": planning.replan,
    "createRun": execution.create_run,
    "openRun": open_run,
    "execute": execution.execute,
    "copyValue": selection.refuse_preview,
    "watchRun": clerk.watch_run,
    "recordStep": clerk.record_step,
    "endRun": clerk.end_run,
    "hasRun": clerk.has_run,
    "startRun": clerk.start_run,
    "stopOf": clerk.stop_of,
    **limits.CALLS,
    **partition_layout.CALLS,
    **other_tools.CALLS,
    **ticks.CALLS,
}
