"""The back end for Dagster 1.9 and later. A back end is the names of `__all__`."""

from daglens_worker.current import (
    clerk,
    component_states,
    config_schema,
    corrections,
    definitions,
    execution,
    explanations,
    freshness,
    graph,
    limits,
    makers,
    neighbours,
    other_tools,
    partition_layout,
    planning,
    run_config,
    selection,
    simulation,
    stored_values,
    ticks,
)
from daglens_worker.current.definitions import inject_secrets, prepare_to_keep, stored_state
from daglens_worker.current.instance import open_instance, open_run
from daglens_worker.current.patches import (
    in_memory_outputs,
    known_config,
    known_dbt_version,
    known_job,
    late_dbt_adapter,
    quiet_console,
    run_origins,
    stored_states,
    tick_effects,
    tick_instance,
    watched_outputs,
)
from daglens_worker.current.rehearsal import rehearse
from daglens_worker.shared.patches import (
    direct_output,
    lasting_connections,
    log_mirror,
    migration_scripts,
)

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

READS_DOTENV = True

PATCHES = [
    in_memory_outputs.PATCH,
    run_origins.PATCH,
    tick_effects.PATCH,
    tick_instance.PATCH,
    known_config.PATCH,
    known_job.PATCH,
    watched_outputs.PATCH,
    quiet_console.PATCH,
    direct_output.PATCH,
    lasting_connections.PATCH,
    log_mirror.PATCH,
    migration_scripts.PATCH,
]

LIBRARY_PATCHES = [*stored_states.PATCHES, known_dbt_version.PATCH, late_dbt_adapter.PATCH]

CALLS = {
    "load": definitions.load,
    "describe": graph.describe,
    "select": selection.select,
    "partitionKeys": selection.partition_keys,
    "keysInRange": selection.keys_in_range,
    "selectAssets": selection.select_assets,
    "makers": makers.describe,
    "outline": neighbours.outline,
    "prepareJob": selection.prepare_job,
    "opNames": selection.op_names,
    "readConfig": run_config.as_recorded,
    "configSchema": config_schema.describe,
    "plan": planning.plan,
    "replan": planning.replan,
    "createRun": execution.create_run,
    "startRun": execution.start_run,
    "openLog": execution.open_log,
    "openRun": open_run,
    "execute": execution.execute,
    "copyValue": stored_values.copy_value,
    "watchRun": clerk.watch_run,
    "recordStep": clerk.record_step,
    "endRun": clerk.end_run,
    "hasRun": clerk.has_run,
    "stopOf": clerk.stop_of,
    **component_states.CALLS,
    **explanations.CALLS,
    **corrections.CALLS,
    **freshness.CALLS,
    **limits.CALLS,
    **partition_layout.CALLS,
    **other_tools.CALLS,
    **simulation.CALLS,
    **ticks.CALLS,
}
