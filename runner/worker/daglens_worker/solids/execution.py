"""Creates a planned run in the instance, and executes its steps through Dagster's own step API."""

from __future__ import annotations

from typing import Any

from dagster.core.definitions.pipeline_base import InMemoryPipeline
from dagster.core.definitions.reconstructable import (
    ReconstructablePipeline,
    ReconstructableRepository,
)
from dagster.core.execution.api import execute_plan_iterator
from dagster.core.execution.plan.state import KnownExecutionState
from dagster.core.execution.retries import RetryMode

from daglens_worker.channel import Json
from daglens_worker.remote.passwords import without_broker_passwords
from daglens_worker.shared.events import EventRelay
from daglens_worker.shared.loaded import Planned, planned, repositories
from daglens_worker.shared.plans import single_step_plan
from daglens_worker.solids.instance import instance
from daglens_worker.solids.patches import known_config, known_outputs, known_pipeline, quiet_console
from daglens_worker.solids.reports import describe_report


def create_run(
    id: str, tags: dict[str, str], parent: Json | None = None, conditional: list[str] | None = None
) -> None:
    """`parent` names the run to re-execute and, unless all of it is repeated, the steps to run."""
    built = planned()
    plan, lineage = built.plan, {}
    if parent:
        root = getattr(instance().get_run_by_id(parent["run"]), "root_run_id", None)
        lineage = {"parent_run_id": parent["run"], "root_run_id": root or parent["run"]}
        if parent.get("steps"):
            plan = partial_plan(built, parent["steps"], known_state(parent["known"]))
    instance().create_run_for_pipeline(
        built.job,
        execution_plan=plan,
        run_id=id,
        run_config=without_broker_passwords(built.config),
        mode=built.target["mode"],
        solids_to_execute=built.job.solids_to_execute,
        solid_selection=built.target.get("ops"),
        tags={**tags, **{f"dagster/{name}": run for name, run in lineage.items()}},
        **lineage,
    )


def execute(
    run: str, known: Json, retries: bool, alone: str | None = None, remote: bool = False
) -> Json:
    """Runs the step named by `alone`, or else every step of the run, one after another."""
    built = planned()
    pipeline_run = instance().get_run_by_id(run)
    state = known_state(known)
    if alone:
        plan, retry_mode = single_step_plan(built.plan, alone, state), RetryMode.DEFERRED
    else:
        plan = partial_plan(built, pipeline_run.step_keys_to_execute, state)
        retry_mode = RetryMode.ENABLED

    instance().add_event_listener(run, EventRelay(describe_report).forward)
    pipeline = reconstructable(built)
    known_pipeline.reuse(built, pipeline)
    known_config.reuse(built)
    quiet_console.silence()
    known_outputs.use_known_outputs(run, known["outputs"], complete=bool(alone))
    retry_mode = retry_mode if retries else RetryMode.DISABLED
    for _ in execute_plan_iterator(
        plan, pipeline, pipeline_run, instance(), retry_mode, built.config
    ):
        pass
    return {}


def known_state(known: Json) -> Any:
    mappings = {
        step: {output: keys or [] for output, keys in outputs.items()}
        for step, outputs in known["mappings"].items()
    }
    return KnownExecutionState(known["retries"], mappings)


def partial_plan(built: Planned, steps: list[str], state: Any) -> Any:
    plan = built.plan._replace(
        step_dict=dict(built.plan.step_dict),
        executable_map=dict(built.plan.executable_map),
        resolvable_map=dict(built.plan.resolvable_map),
        known_state=state,
    )
    plan.resolve(state.dynamic_mappings)
    return plan.build_subset_plan(steps, built.job, built.resolved_config)


def reconstructable(built: Planned) -> Any:
    """Integrations such as dagstermill send this to other processes, so it is the real class."""
    repository = repositories.get(built.target["repository"])
    if repository is None:
        return InMemoryPipeline(built.job)
    whole = ReconstructablePipeline(ReconstructableRepository(repository.pointer), built.job.name)
    return whole.subset_for_execution_from_existing_pipeline(built.job.solids_to_execute)
