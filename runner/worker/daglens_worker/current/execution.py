"""Creates a planned run in the instance, and executes its steps through Dagster's own step API."""

from __future__ import annotations

from typing import Any

from dagster._core.definitions.reconstruct import ReconstructableJob, ReconstructableRepository
from dagster._core.execution.api import create_execution_plan, execute_plan_iterator
from dagster._core.execution.context_creation_job import (
    create_context_creation_data,
    create_log_manager,
)
from dagster._core.execution.plan.outputs import StepOutputHandle
from dagster._core.execution.plan.state import KnownExecutionState, PastExecutionState
from dagster._core.execution.retries import RetryMode
from dagster._core.snap import snapshot_from_execution_plan

from daglens_worker.channel import Json, without_none
from daglens_worker.current import clerk, planning
from daglens_worker.current.instance import instance
from daglens_worker.current.patches import (
    known_config,
    known_job,
    passed_steps,
    quiet_console,
    watched_outputs,
)
from daglens_worker.current.reports import describe_report
from daglens_worker.remote.passwords import without_broker_passwords
from daglens_worker.shared.events import EventRelay
from daglens_worker.shared.loaded import Planned, planned, repositories
from daglens_worker.shared.patches import direct_output
from daglens_worker.shared.plans import single_step_plan

_runs: dict[str, Any] = {}


def create_run(
    id: str, tags: dict[str, str], parent: Json | None = None, conditional: list[str] | None = None
) -> None:
    """`parent` names the run to re-execute and, unless all of it is repeated, the steps to run."""
    with passed_steps.unannounced(conditional or []):
        add_run(id, tags, parent)


def add_run(id: str, tags: dict[str, str], parent: Json | None) -> None:
    built = planned()
    job, plan = built.job, built.plan
    steps: list[str] | None = parent.get("steps") if parent else None
    if parent and steps:
        state = known_state(parent["known"])
        plan = create_execution_plan(job, built.config, steps, known_state=state)
    root = parent and getattr(instance().get_run_by_id(parent["run"]), "root_run_id", None)
    lineage = (
        {"parent_run_id": parent["run"], "root_run_id": root or parent["run"]} if parent else {}
    )
    instance().create_run(
        run_id=id,
        job_name=job.name,
        run_config=without_broker_passwords(built.config),
        status=None,
        tags={**tags, **{f"dagster/{name}": run for name, run in lineage.items()}},
        parent_run_id=lineage.get("parent_run_id"),
        root_run_id=lineage.get("root_run_id"),
        step_keys_to_execute=steps or plan.step_keys_to_execute,
        execution_plan_snapshot=snapshot_from_execution_plan(plan, job.get_job_snapshot_id()),
        job_snapshot=job.get_job_snapshot(),
        parent_job_snapshot=job.get_parent_job_snapshot(),
        asset_selection=frozen(job.asset_selection),
        asset_check_selection=frozen(job.asset_check_selection),
        op_selection=built.target.get("ops"),
        resolved_op_selection=job.resolved_op_selection,
        job_code_origin=reconstructable(built).get_python_origin(),
        # With an origin, a daemon's run retries would re-execute this run.
        remote_job_origin=None,
        asset_graph=job.asset_layer.asset_graph,
    )
    if parent and "dagster/retry_number" in tags:
        instance().add_run_tags(parent["run"], {"dagster/auto_retry_run_id": id})


def start_run(run: str, job: str) -> None:
    clerk.start_run(run, job)
    if repositories:
        _runs[run] = instance().get_run_by_id(run)


def open_log(run: str) -> None:
    built = planned()
    known_job.reuse(built)
    quiet_console.silence(instance())
    dagster_run = instance().get_run_by_id(run)
    data = create_context_creation_data(
        reconstructable(built), built.plan, built.config, dagster_run, instance()
    )
    clerk.log_managers[run] = create_log_manager(data)


def execute(
    run: str,
    known: Json,
    retries: bool,
    alone: str | None = None,
    remote: bool = False,
    outdated: Json | None = None,
) -> Json:
    """Runs the step named by `alone`, or else every step of the run, one after another."""
    built = planned()
    dagster_run = _runs.get(run) or instance().get_run_by_id(run)
    state = known_state(known)
    conditional: list[str] = outdated["conditional"] if outdated else []
    if outdated and "only" in outdated:
        built = planning.build({**built.target, **outdated["only"]}, built.config)
    if alone in conditional:
        passed_steps.announce(dagster_run, built.job, built.plan, alone or "")
    elif conditional:
        passed_steps.ask_before(dagster_run, built.job, built.plan, conditional)
    if alone and remote:
        # Imported here, since only this needs Celery.
        from daglens_worker.current.celery_step import send_step

        return send_step(built, reconstructable(built), dagster_run, alone, state, retries)
    if alone:
        plan, retry_mode = single_step_plan(built.plan, alone, state), RetryMode.DEFERRED
    else:
        steps = dagster_run.step_keys_to_execute
        plan = create_execution_plan(built.job, built.config, steps, known_state=state)
        retry_mode = RetryMode.ENABLED

    relay = EventRelay(describe_report)
    instance().add_event_listener(run, relay.forward)
    job = reconstructable(built)
    known_job.reuse(built)
    known_config.reuse(built)
    quiet_console.silence(instance())
    direct_output.omit_announcement(instance())
    events = execute_plan_iterator(
        plan,
        job,
        dagster_run,
        instance(),
        retry_mode if retries else RetryMode.DISABLED,
        built.config,
        **dependency_setting(built, alone),
    )
    with watched_outputs.watching(run, is_thorough=outdated is not None, is_whole=not alone):
        for _ in events:
            pass
    return without_none(error=relay.set_up_error)


def known_state(known: Json) -> KnownExecutionState:
    outputs: dict[str | None, set[StepOutputHandle]] = {}
    for output in known["outputs"]:
        handle = StepOutputHandle(output["step"], output["output"], output.get("mappingKey"))
        outputs.setdefault(output.get("run"), set()).add(handle)
    ready = outputs.pop(None, set())
    past = None
    for run, handles in outputs.items():
        past = PastExecutionState(run or "", handles, past)
    return KnownExecutionState(known["retries"], known["mappings"], None, ready, past)


def dependency_setting(built: Planned, alone: str | None) -> Json:
    """Dagster 1.9 has no such setting, and a step alone has no dependencies to wait for."""
    settings: Json = built.resolved_config.execution.execution_engine_config or {}
    setting = settings.get("in_process", settings).get("step_dependency_config")
    if alone or not setting:
        return {}
    from dagster._core.execution.step_dependency_config import StepDependencyConfig

    return {"step_dependency_config": StepDependencyConfig.from_config(setting)}


def reconstructable(built: Planned) -> ReconstructableJob:
    """This must be the real class, since integrations such as dagstermill serialize it."""
    repository = repositories[built.target["repository"]]
    return ReconstructableJob(
        ReconstructableRepository(
            repository.pointer, repository_load_data=repository.definition.repository_load_data
        ),
        built.job.name,
        built.target.get("ops"),
    )._replace(
        asset_selection=built.job.asset_selection,
        asset_check_selection=built.job.asset_check_selection,
    )


def frozen(keys: Any) -> frozenset[Any] | None:
    return None if keys is None else frozenset(keys)
