"""Builds a run's execution plan once, and describes it in the shape of `scheduler/plan.ts`."""

from __future__ import annotations

import os
from typing import Any

import dagster as dg
from dagster._core.execution.plan.plan import ExecutionPlan, can_isolate_steps
from dagster._core.storage import tags
from dagster._core.storage.mem_io_manager import InMemoryIOManager
from dagster._core.system_config.objects import ResolvedRunConfig

from daglens_worker.channel import Json, without_none
from daglens_worker.current.limits import describe_rules
from daglens_worker.current.reads import loaded_assets, resources_by_node
from daglens_worker.current.run_config import read_config
from daglens_worker.current.selection import job_of
from daglens_worker.errors import refuse
from daglens_worker.remote.passwords import refuse_masked_passwords, without_broker_passwords
from daglens_worker.shared.config import describe_config_errors, exact_json
from daglens_worker.shared.keys import check_json, key_text
from daglens_worker.shared.loaded import Planned, keep_plan, repositories
from daglens_worker.shared.plans import describe_input, describe_retry, seal, unseal
from daglens_worker.start_method import USUAL

PARTITION_TAGS = (
    tags.PARTITION_NAME_TAG,
    tags.ASSET_PARTITION_RANGE_START_TAG,
    tags.ASSET_PARTITION_RANGE_END_TAG,
)


def replan(recipe: str) -> None:
    sealed = unseal(recipe)
    build(sealed["target"], sealed["config"])


def plan(target: Json, config: Json | None = None, files: list[str] | None = None) -> Json:
    merged = read_config(job_of(target), target, files or [], config or {})
    refuse_masked_passwords(merged)
    try:
        built = build(target, merged)
    except dg.DagsterInvalidConfigError as error:
        return {"config": exact_json(merged), "errors": describe_config_errors(error)}
    load_data = repositories[target["repository"]].definition.repository_load_data
    job_config: Json = built.job.run_config or {}
    resources = resources_by_node(built) if files or merged or job_config else {}
    steps = [describe_step(built, step, resources) for step in built.plan.steps]
    # A partition among the job's own tags would win over the range that was chosen.
    overruled = PARTITION_TAGS if "partition" in target else ()
    job_tags = {name: value for name, value in built.job.run_tags.items() if name not in overruled}
    return {
        "steps": steps,
        "executor": describe_executor(built),
        **describe_rules(built.resolved_config.loggers, {s["pool"] for s in steps if "pool" in s}),
        "config": exact_json(without_broker_passwords(built.config)),
        "jobConfig": exact_json(job_config),
        "tags": {**job_tags, **target["tags"]},
        "recipe": seal({"target": target, "config": built.config, "load_data": load_data}),
    }


def build(target: Json, config: Json) -> Planned:
    job = job_of(target)
    resolved = ResolvedRunConfig.build(job, config)
    load_data = repositories[target["repository"]].definition.repository_load_data
    built = ExecutionPlan.build(job, resolved, repository_load_data=load_data)
    return keep_plan(Planned(target, job, config, resolved, built))


def describe_step(built: Planned, step: Any, resources: dict[str, list[str]]) -> Json:
    outputs = [output.properties for output in step.step_outputs]
    keys = [output.asset_key for output in outputs if output.asset_key]
    policy = built.job.get_retry_policy_for_handle(step.node_handle)
    ordering = (getattr(i.source, "ordering_step_keys", None) or () for i in step.step_inputs)
    return without_none(
        key=step.key,
        inputs=[describe_input(built.plan, step_input.source) for step_input in step.step_inputs],
        after=sorted({key for keys in ordering for key in keys}),
        outputs=[
            without_none(
                name=output.name,
                required=output.is_required,
                dynamic=output.is_dynamic,
                asset=output.properties.asset_key and key_text(output.properties.asset_key),
            )
            for output in step.step_outputs
        ],
        tags=dict(step.tags),
        pool=getattr(step, "pool", None) or step.tags.get("dagster/concurrency_key"),
        retry=policy and describe_retry(policy),
        assets=[key_text(key) for key in keys],
        checks=[check_json(output.asset_check_key) for output in outputs if output.asset_check_key],
        loads=loaded_assets(built.job, keys[0]) if keys else None,
        resources=resources.get(step.node_handle.path[0]) if keys else None,
    )


def describe_executor(built: Planned) -> Json:
    name = built.job.executor_def.name
    settings: Json = built.resolved_config.execution.execution_engine_config or {}
    if name == "multi_or_in_process_executor":
        name, settings = next(iter(settings.items()))
    limits: list[Json] = settings.get("tag_concurrency_limits") or []
    dependencies: Json = settings.get("step_dependency_config") or {}
    is_local = name != "in_process" and not uses_celery(built.job)
    return {
        "name": name,
        "remote": uses_celery(built.job),
        "inMemory": keeps_outputs_in_memory(built.job),
        "maxConcurrent": settings.get("max_concurrent") or default_concurrency(),
        "tagLimits": [without_none(**limit) for limit in limits],
        "retries": "disabled" not in (settings.get("retries") or ()),
        "startMethod": next(iter(settings.get("start_method") or [USUAL])) if is_local else None,
        "eager": not dependencies.get("require_upstream_step_success", True),
    }


def default_concurrency() -> int:
    name = "DAGSTER_MULTIPROCESS_EXECUTOR_MAX_CONCURRENT"
    given = os.environ.get(name, "").strip() or str(os.cpu_count() or 1)
    if not (given.isdigit() and int(given) > 0):
        raise refuse("variable-not-a-count", name=name)
    return int(given)


def uses_celery(job: Any) -> bool:
    """Not by name, which `configured` can change."""
    create = getattr(job.executor_def, "executor_creation_fn", None)
    return getattr(create, "__module__", None) == "dagster_celery.executor"


def keeps_outputs_in_memory(job: Any) -> bool:
    used = {output.io_manager_key for node in job.all_node_defs for output in node.output_defs}
    return not can_isolate_steps(job) or any(is_in_memory(job.resource_defs[key]) for key in used)


def is_in_memory(resource: Any) -> bool:
    # An instance given as a resource is wrapped in a function that returns it.
    cells = getattr(resource.resource_fn, "__closure__", None) or ()
    is_wrapped = any(isinstance(cell.cell_contents, InMemoryIOManager) for cell in cells)
    return is_wrapped or resource is dg.mem_io_manager
