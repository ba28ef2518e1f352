"""Lets a run pass over the steps that turn out to be up to date, and keeps Dagster's record true.

Dagster takes an asset that a failed run had planned for one that failed. The assets of a step that
may not run are therefore announced only as it starts.
"""

from __future__ import annotations

import contextlib
from typing import Any, Generator, Iterator

import dagster as dg
from dagster._core.execution.plan.objects import StepSuccessData
from dagster._core.execution.plan.outputs import StepOutputData, StepOutputHandle
from dagster._core.snap import snapshot_from_execution_plan

from daglens_worker import steps
from daglens_worker.current.instance import instance
from daglens_worker.errors import unsupported_change
from daglens_worker.shared.patching import Function

MODULE = "dagster._core.execution.plan.execute_plan"
RUN_STEP = Function(MODULE, "dagster_event_sequence_for_step", "step_context, ...")
RUN_HOOKS = Function(MODULE, "_trigger_hook", "step_context, step_event_list")
ANNOUNCE = "_log_asset_planned_events"


def verify() -> None:
    """Only `--outdated` needs these, so a Dagster without them can still do all else."""
    reason = RUN_STEP.misfit() or RUN_HOOKS.misfit()
    if reason or not hasattr(announcer(), ANNOUNCE):
        raise unsupported_change(reason or f"the instance has no {ANNOUNCE}")


def announcer() -> Any:
    return getattr(instance(), "run_domain", instance())


@contextlib.contextmanager
def unannounced(conditional: list[str]) -> Generator[None, None, None]:
    """For the creation of a run."""
    if not conditional:
        yield
        return
    owner, left_out = announcer(), set(conditional)
    stock = getattr(owner, ANNOUNCE)

    def announce_others(run: Any, snapshot: Any, graph: Any) -> None:
        others = {key for key in snapshot.step_keys_to_execute if key not in left_out}
        stock(run, snapshot._replace(step_keys_to_execute=others), graph)

    setattr(owner, ANNOUNCE, announce_others)
    try:
        yield
    finally:
        delattr(owner, ANNOUNCE)


def announce(run: Any, job: Any, plan: Any, key: str) -> None:
    step = plan.get_step_by_key(key)
    alone = plan._replace(
        step_dict={step.handle: step},
        executable_map={key: step.handle},
        resolvable_map={},
        step_handles_to_execute=[step.handle],
    )
    snapshot = snapshot_from_execution_plan(alone, run.job_snapshot_id)
    context = getattr(dg, "partition_loading_context", None)
    with context(dynamic_partitions_store=instance()) if context else contextlib.nullcontext():
        getattr(announcer(), ANNOUNCE)(run, snapshot, job.asset_layer.asset_graph)


def ask_before(run: Any, job: Any, plan: Any, conditional: list[str]) -> None:
    """For a run whose steps share one process, where Dagster chooses which is next."""
    undecided = set(conditional)
    passed: set[str] = set()

    def run_step(step_context: Any, *args: Any, **kwargs: Any) -> Iterator[Any]:
        key = step_context.step.key
        if step_context.run_id == run.run_id and key in undecided:
            undecided.remove(key)
            if not steps.is_wanted(key):
                passed.add(key)
                return pass_over(step_context)
            announce(run, job, plan, key)
        return RUN_STEP.stock(step_context, *args, **kwargs)

    def run_hooks(step_context: Any, step_event_list: Any) -> Iterator[Any]:
        is_passed = step_context.run_id == run.run_id and step_context.step.key in passed
        return iter(()) if is_passed else RUN_HOOKS.stock(step_context, step_event_list)

    RUN_STEP.replace(run_step)
    RUN_HOOKS.replace(run_hooks)


def pass_over(step_context: Any) -> Iterator[Any]:
    """The record says that it was skipped. Dagster's scheduler is told that its outputs exist."""
    step = step_context.step
    dg.DagsterEvent.step_skipped_event(step_context)

    def unrecorded(kind: str, data: Any) -> Any:
        return dg.DagsterEvent(
            kind, step_context.job_name, step.handle, step.node_handle, event_specific_data=data
        )

    for output in step.step_outputs:
        yield unrecorded("STEP_OUTPUT", StepOutputData(StepOutputHandle(step.key, output.name)))
    yield unrecorded("STEP_SUCCESS", StepSuccessData(duration_ms=0.0))
