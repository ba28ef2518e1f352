"""What a materialization says of its data: a digest, and the files that hold it."""

from __future__ import annotations

import contextlib
import os
from typing import Any

import dagster as dg
from dagster._core.execution.plan.outputs import StepOutputHandle
from dagster._core.storage.fs_io_manager import PickledObjectFilesystemIOManager

from daglens_worker.channel import Json, without_none
from daglens_worker.current.built_tables import describe_table
from daglens_worker.digests.effects import effects, names_a_place
from daglens_worker.digests.hasher import Budget
from daglens_worker.digests.values import ValueHasher

# Any run digests this much, which takes a few milliseconds at most.
CHEAP = Budget(bytes=2 << 20, objects=4_000)
THOROUGH = Budget(bytes=2 << 30, objects=10_000_000)
# These give back just the value that they were last given.
FAITHFUL_MANAGERS = (PickledObjectFilesystemIOManager, dg.InMemoryIOManager)
MAX_FILES = 5


def describe_data(
    step: Any, output: Any, value: object, stored_in: list[str], metadata: Json, is_thorough: bool
) -> Json:
    """`output` is the context of one that has been stored. `is_thorough` is for `--outdated`."""
    described = without_none(files=(stored_in or likely_files(step))[:MAX_FILES] or None)
    # Another release of an integration may have other insides.
    with contextlib.suppress(Exception):
        table = describe_table(step, output, manager_of(step, output.name), metadata)
        if table:
            described = {**table, "files": [*table["files"], *stored_in][:MAX_FILES]}
    if not output.dagster_type.is_nothing and is_transient(step, output, stored_in):
        described = {"isTransient": True}
    if value is None or output.dagster_type.is_nothing:
        return described
    try:
        return {**described, **digest(step, output, value, is_thorough)}
    except Exception:  # It has no digest, and the run goes on.
        return described


def likely_files(step: Any) -> list[str]:
    # Where the instance's own folder is not known, the run's log is such a database too.
    stored = [path for path in effects.stored_databases() if step.run_id not in path]
    # A program's files are often scratch, as those in dbt's target folder are.
    others = [] if effects.has_run_program else effects.files()
    return list(dict.fromkeys([*stored, *effects.written_databases(), *others]))


def is_transient(step: Any, output: Any, stored_in: list[str]) -> bool:
    """Whether its IO manager could give it to no other run."""
    if is_pickled(step, output.name):
        return False
    if stored_in:
        return all(step.run_id in path for path in stored_in)
    return effects.shares_process and not effects.may_have_stored()


def is_pickled(step: Any, name: str) -> bool:
    return type(manager_of(step, name)) is PickledObjectFilesystemIOManager


def manager_of(step: Any, name: str) -> Any:
    return step.get_io_manager(StepOutputHandle(step.step.key, name))


def digest(step: Any, output: Any, value: object, is_thorough: bool) -> Json:
    manager = manager_of(step, output.name)
    is_faithful = type(manager) in FAITHFUL_MANAGERS

    def hashed(data: object) -> ValueHasher:
        hasher = ValueHasher(THOROUGH if is_thorough else CHEAP)
        hasher.add_text(type(manager).__module__, type(manager).__qualname__)
        # One value stands for all the partitions of a range.
        hasher.add_text(output.asset_partition_key_range if output.has_asset_partitions else None)
        hasher.add_value(data)
        return hasher

    hasher = hashed(value)
    if effects.may_hide_result(hasher, has_unwatched_ops=step.is_op_in_graph):
        return {}
    if is_faithful:
        # A pickle only names a class, so equal bytes would hide an edit of it.
        stored_at = None if hasher.has_records else effects.same_as_stored_at()
        return without_none(digest=hasher.result(), sameAsStoredAt=stored_at)
    if not is_thorough:
        return {"digest": hasher.result(), "isUnconfirmed": True}
    # It may append, round or merge, so what counts is what a child would be given.
    hasher = hashed(manager.load_input(reading_context(step, output, value)))
    return {} if names_a_place(hasher) else {"digest": hasher.result()}


def reading_context(step: Any, output: Any, value: object) -> Any:
    declared = output.dagster_type
    partitions = output.asset_partitions_def if output.has_asset_partitions else None
    return dg.InputContext(
        name=output.asset_key.path[-1],
        job_name=step.job_name,
        op_def=step.op_def,
        upstream_output=output,
        # A database's IO manager picks its reader by the type that is asked for.
        dagster_type=dg.PythonObjectDagsterType(type(value))
        if declared.typing_type is Any
        else declared,
        log_manager=step.log,
        resource_config=output.resource_config,
        resources=output.resources,
        step_context=step,
        asset_key=output.asset_key,
        partition_key=step.partition_key if step.has_partition_key else None,
        asset_partitions_subset=partitions
        and partitions.empty_subset().with_partition_keys(output.asset_partition_keys),
        asset_partitions_def=partitions,
        instance=step.instance,
    )


def files_in(*metadata: Any) -> list[str]:
    """The local file or folder that the entry `path` names, in the first that has one."""
    for entries in metadata:
        path = getattr(entries.get("path"), "value", None)
        if isinstance(path, str) and os.path.isabs(path) and os.path.exists(path):
            return [path]
    return []
