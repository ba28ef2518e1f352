"""Builds a run's execution plan once, and describes it in the shape of `scheduler/plan.ts`."""

from __future__ import annotations

from typing import Any

import dagster as dg
from dagster.core.definitions.pipeline_base import InMemoryPipeline
from dagster.core.definitions.utils import config_from_files
from dagster.core.errors import DagsterUnmetExecutorRequirementsError
from dagster.core.execution.plan.plan import ExecutionPlan
from dagster.core.system_config.objects import ResolvedRunConfig
from dagster.utils.merger import deep_merge_dicts

from daglens_worker.channel import Json, without_none
from daglens_worker.errors import refuse
from daglens_worker.remote.passwords import refuse_masked_passwords, without_broker_passwords
from daglens_worker.shared.config import (
    describe_config_errors,
    describe_type,
    exact_json,
    read_files,
)
from daglens_worker.shared.loaded import Planned, keep_plan
from daglens_worker.shared.plans import describe_input, describe_retry, seal, unseal
from daglens_worker.solids.executor import describe_executor
from daglens_worker.solids.limits import describe_rules
from daglens_worker.solids.partitions import partition_set_of
from daglens_worker.solids.reports import declared_assets
from daglens_worker.solids.selection import mode_of, pipeline_of, whole_pipeline


def replan(recipe: str) -> None:
    build(**unseal(recipe))


def plan(target: Json, config: Json | None = None, files: list[str] | None = None) -> Json:
    merged = merge(files, config) or default_config(target)
    refuse_masked_passwords(merged)
    try:
        built = build(target, merged)
    except dg.DagsterInvalidConfigError as error:
        return {"config": exact_json(merged), "errors": describe_config_errors(error)}
    except DagsterUnmetExecutorRequirementsError as error:
        raise refuse("invalid-subset", cause=str(error)) from None
    return {
        "steps": [describe_step(built, step) for step in built.plan.steps],
        "executor": describe_executor(built.job, built.resolved_config),
        "pools": {},
        "instance": describe_rules(),
        "config": exact_json(without_broker_passwords(merged)),
        "tags": {**built.job.tags, **target["tags"]},
        "recipe": seal({"target": target, "config": merged}),
    }


def as_recorded(files: list[str], config: Json | None = None) -> Json:
    return exact_json(without_broker_passwords(merge(files, config)))


def merge(files: list[str] | None, config: Json | None) -> Json:
    return deep_merge_dicts(read_files(config_from_files, files) if files else {}, config or {})


def config_schema(target: Json) -> Json:
    schema = pipeline_of(target).get_run_config_schema(mode_of(target)).config_type
    return {"schema": describe_type(schema), "defaults": exact_json(default_config(target))}


def default_config(target: Json) -> Json:
    if "partitionSet" in target:
        owner = partition_set_of(target)
        return owner.run_config_for_partition(owner.get_partition(target["partition"]["key"])) or {}
    if "preset" in target:
        pipeline = whole_pipeline(target["repository"], target["job"])
        return pipeline.get_preset(target["preset"]).run_config or {}
    return {}


def build(target: Json, config: Json) -> Planned:
    pipeline = pipeline_of(target)
    resolved = ResolvedRunConfig.build(pipeline, config, mode_of(target))
    built = ExecutionPlan.build(InMemoryPipeline(pipeline), resolved)
    return keep_plan(Planned(target, pipeline, config, resolved, built))


def describe_step(built: Planned, step: Any) -> Json:
    solid = built.job.get_solid(step.solid_handle).definition
    policy = built.job.get_retry_policy_for_handle(step.solid_handle)
    return without_none(
        key=step.key,
        inputs=[describe_input(built.plan, step_input.source) for step_input in step.step_inputs],
        after=[],
        outputs=[
            # Here, an optional dynamic output with no values is collected as an empty list.
            {"name": o.name, "required": o.is_required or o.is_dynamic, "dynamic": o.is_dynamic}
            for o in step.step_outputs
        ],
        tags=dict(step.tags),
        retry=policy and describe_retry(policy),
        assets=declared_assets(solid),
        checks=[],
    )
