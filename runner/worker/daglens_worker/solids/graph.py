"""Describes the loaded definitions, in the shape of `common/model/graph.ts`."""

from __future__ import annotations

from typing import Any, Iterator

from dagster.core.definitions import GraphDefinition
from dagster.core.execution.plan.handle import StepHandle

from daglens_worker.channel import Json, without_none
from daglens_worker.shared.loaded import repositories
from daglens_worker.shared.source_code import queue_of, span_of
from daglens_worker.solids.definitions import pipelines
from daglens_worker.solids.partitions import describe_partitioning, partition_sets


def describe() -> Json:
    """Assets are left to the runner, which learns them from runs."""
    loaded = [repository.definition for repository in repositories.values()]
    keys = {
        key
        for _, pipeline in pipelines()
        for mode in pipeline.mode_definitions
        for key in mode.resource_defs
    }
    return {
        "assets": [],
        "checks": [],
        "jobs": [describe_pipeline(owner, pipeline) for owner, pipeline in pipelines()],
        "schedules": [describe_schedule(s) for each in loaded for s in each.schedule_defs],
        "sensors": [describe_sensor(s) for each in loaded for s in each.sensor_defs],
        "resources": [{"key": key} for key in sorted(keys - {"io_manager"})],
        "unknown": [],
    }


def describe_pipeline(repository: str, pipeline: Any) -> Json:
    sets = partition_sets(repository, pipeline.name)
    return without_none(
        kind="ops",
        name=pipeline.name,
        description=pipeline.description,
        span=span_of(pipeline),
        partitions=describe_partitioning(sets),
        ops=list(solids(pipeline)),
        edges=list(edges(pipeline)),
        pipeline={
            "modes": pipeline.available_modes,
            "presets": [preset.name for preset in pipeline.preset_defs],
            "partitionSets": [each.name for each in sets],
        },
    )


def solids(graph: Any, prefix: str = "") -> Iterator[Json]:
    for node in graph.solids:
        solid, name = node.definition, prefix + node.name
        if isinstance(solid, GraphDefinition):
            yield from solids(solid, f"{name}.")
        else:
            yield without_none(
                name=name, description=solid.description, span=span_of(solid), queue=queue_of(solid)
            )


def edges(graph: Any, prefix: str = "") -> Iterator[Json]:
    wiring = graph.dependency_structure
    for node in graph.solids:
        for handle, outputs in wiring.input_to_upstream_outputs_for_solid(node.name).items():
            collects = wiring.has_dynamic_fan_in_dep(handle)
            for output in outputs:
                flow = "collect" if collects else "map" if output.is_dynamic else "plain"
                source = prefix + producer(output.solid, output.output_def.name)
                for name in consumers(node, handle.input_def.name):
                    yield {"from": source, "to": prefix + name, "flow": flow}
        if isinstance(node.definition, GraphDefinition):
            yield from edges(node.definition, f"{prefix}{node.name}.")


def producer(node: Any, output: str) -> str:
    outer = StepHandle.parse_from_key(node.name).solid_handle
    _, handle = node.definition.resolve_output_to_origin(output, outer)
    return str(handle)


def consumers(node: Any, name: str) -> Iterator[str]:
    composite = node.definition
    if not isinstance(composite, GraphDefinition):
        yield node.name
        return
    for mapping in composite.input_mappings:
        if mapping.definition.name == name:
            inner = composite.solid_named(mapping.maps_to.solid_name)
            for consumer in consumers(inner, mapping.maps_to.input_name):
                yield f"{node.name}.{consumer}"


def describe_schedule(schedule: Any) -> Json:
    return without_none(
        name=schedule.name,
        description=schedule.description,
        cron=[schedule.cron_schedule],
        timezone=schedule.execution_timezone,
        job=schedule.pipeline_name,
    )


def describe_sensor(sensor: Any) -> Json:
    jobs = [sensor.pipeline_name] if sensor.pipeline_name else []
    return without_none(name=sensor.name, description=sensor.description, jobs=jobs)
