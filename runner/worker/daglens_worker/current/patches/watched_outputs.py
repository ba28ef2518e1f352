"""Sees what a step's body does and what it stores, for the digests of its assets."""

from __future__ import annotations

import contextlib
from typing import Any, Generator, Iterator

from daglens_worker import dbt_process
from daglens_worker.channel import Json
from daglens_worker.current.built_data import describe_data, files_in, is_pickled
from daglens_worker.digests.effects import EVENTS, effects
from daglens_worker.shared.patching import Function, Patch
from daglens_worker.sharing import events
from daglens_worker.sharing.watch import watch

MODULE = "dagster._core.execution.plan.execute_step"
COMPUTE = Function(MODULE, "execute_core_compute", "step_context, ...")
STORE = Function(MODULE, "_store_output", "step_context, step_output_handle, output")
REPORT = Function(
    MODULE,
    "_log_materialization_or_observation_events_for_asset",
    "step_context, output_context, output, output_def, manager_metadata",
)
CONNECT = "sqlite3.connect"

# By asset key, while the events of its materialization are being written.
described: dict[Any, Json] = {}
# Jobs that the user's code starts inside a step are left alone.
_run: str | None = None
_is_thorough = False
_connected_at_import: list[tuple[Any, ...]] = []


@contextlib.contextmanager
def watching(run: str, is_thorough: bool, is_whole: bool) -> Generator[None, None, None]:
    global _run, _is_thorough
    _run, _is_thorough = run, is_thorough
    effects.own_folders, effects.shares_process = watch.databases, is_whole
    events.listeners.update(dict.fromkeys(EVENTS, effects.hear))
    for args in _connected_at_import:
        effects.hear(CONNECT, args)
    try:
        with dbt_process.noting_databases():
            yield
    finally:
        events.listeners.clear()
        events.listeners[CONNECT] = note_early_connection
        _run = None


def compute(step_context: Any, *args: Any, **kwargs: Any) -> Iterator[Any]:
    results = COMPUTE.stock(step_context, *args, **kwargs)
    return watched(results) if step_context.run_id == _run else results


def watched(results: Iterator[Any]) -> Iterator[Any]:
    """Between two results, it is Dagster and the IO manager that write."""
    effects.begin_step()
    while True:
        with effects.watching_body():
            result = next(results, None)
        if result is None:
            return
        yield result


def store(step_context: Any, step_output_handle: Any, output: Any) -> Iterator[Any]:
    if step_context.run_id == _run:
        effects.begin_output(
            _is_thorough and is_pickled(step_context, step_output_handle.output_name)
        )
    return STORE.stock(step_context, step_output_handle, output)


def report(
    step_context: Any, output_context: Any, output: Any, output_def: Any, manager_metadata: Any
) -> Iterator[Any]:
    key = output_context.has_asset_key and step_context.run_id == _run and output_context.asset_key
    if key:
        files = files_in(manager_metadata, output.metadata) or effects.stored_files()
        described[key] = describe_data(
            step_context,
            output_context,
            output.value,
            files,
            {**manager_metadata, **output.metadata},
            _is_thorough,
        )
    try:
        yield from REPORT.stock(step_context, output_context, output, output_def, manager_metadata)
    finally:
        described.pop(key, None)


def note_early_connection(_: str, args: tuple[Any, ...]) -> None:
    """A step may write through a connection that its module holds."""
    if watch.importing:
        _connected_at_import.append(args)


def replace_all() -> None:
    events.listeners[CONNECT] = note_early_connection
    COMPUTE.replace(compute)
    STORE.replace(store)
    REPORT.replace(report)


# Without it no data is known to be unchanged, so all children run.
PATCH = Patch(
    "watched outputs", needed=False, targets=[COMPUTE, STORE, REPORT], at_start=replace_all
)
