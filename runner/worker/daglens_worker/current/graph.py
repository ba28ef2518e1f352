"""Describes the loaded definitions, in the shape of `common/model/graph.ts`."""

from __future__ import annotations

from functools import partial
from typing import Any, Callable, Iterator

import dagster as dg

from daglens_worker.channel import Json, without_none
from daglens_worker.current import component_types, conditions
from daglens_worker.current.freshness import describe_policy
from daglens_worker.current.origins import Origins
from daglens_worker.current.partitions import describe_partitioning
from daglens_worker.shared.keys import check_json, key_text, key_texts
from daglens_worker.shared.loaded import repositories
from daglens_worker.shared.source_code import queue_of, span_of


def describe() -> Json:
    parts = ("assets", "checks", "jobs", "schedules", "sensors", "resources", "unknown")
    graph: dict[str, list[Json]] = {part: [] for part in parts}
    origins = Origins()

    def with_origins(describe_one: Callable[[Any], Json], definitions: Any) -> list[Json]:
        return [without_none(**describe_one(d), origin=origins.of_named(d)) for d in definitions]

    for repository, _ in repositories.values():
        assets = repository.asset_graph
        described = [describe_asset(origins, node) for node in assets.asset_nodes]
        graph["assets"] += sorted(described, key=lambda asset: asset["key"])
        checks = sorted(assets.asset_check_keys)
        graph["checks"] += [describe_check(origins, assets, key) for key in checks]
        jobs = [job for job in repository.get_all_jobs() if not job.name.startswith("__")]
        graph["jobs"] += with_origins(describe_job, jobs)
        graph["schedules"] += with_origins(describe_schedule, repository.schedule_defs)
        graph["sensors"] += with_origins(partial(describe_sensor, assets), repository.sensor_defs)
        for key, resource in repository.get_top_level_resources().items():
            kind = getattr(resource, "configurable_resource_cls", None)
            graph["resources"].append(without_none(key=key, type=kind and kind.__name__))
    graph["sensors"] = with_defaults_as_one(graph["sensors"])
    # One repository may only name an asset that another defines.
    defined = {asset["key"] for asset in graph["assets"] if asset["execution"] != "external"}
    graph["assets"] = [
        a for a in graph["assets"] if a["execution"] != "external" or a["key"] not in defined
    ]
    return {**graph, "components": component_types.describe()}


def describe_asset(origins: Origins, node: Any) -> Json:
    observable = "observable" if node.is_observable else "external"
    condition = node.automation_condition
    definition = node.assets_def
    return without_none(
        key=key_text(node.key),
        deps=key_texts(node.parent_keys),
        group=node.group_name,
        execution="materializable" if node.is_materializable else observable,
        description=node.description,
        kinds=sorted(node.kinds),
        owners=list(node.owners),
        tags=dict(node.tags),
        resources=sorted(definition.required_resource_keys - {"io_manager"}),
        partitions=describe_partitioning(node.partitions_def),
        freshness=describe_policy(node),
        automation=condition and (condition.get_label() or condition.name),
        queue=queue_of(definition.node_def) if node.is_executable else None,
        span=span_of(definition.node_def) if node.is_executable else None,
        origin=origins.of_asset(definition, node.key),
    )


def describe_check(origins: Origins, assets: Any, key: Any) -> Json:
    spec = assets.get_check_spec(key)
    definition = assets.assets_def_for_key(key)
    return without_none(
        **check_json(key),
        blocking=spec.blocking,
        description=spec.description,
        span=span_of(definition.node_def),
        origin=origins.of_asset(definition, key),
    )


def describe_job(job: Any) -> Json:
    partitions = describe_partitioning(job.partitions_def)
    common = without_none(name=job.name, description=job.description, partitions=partitions)
    layer = job.asset_layer
    if layer.executable_asset_keys or layer.asset_graph.asset_check_keys:
        return {**common, "kind": "assets", "assets": key_texts(layer.executable_asset_keys)}
    return {**common, "kind": "ops", "ops": list(ops(job.graph)), "edges": list(edges(job.graph))}


def ops(graph: Any, prefix: str = "") -> Iterator[Json]:
    for node in graph.nodes:
        op: Any = node.definition
        if is_graph(op):
            yield from ops(op, f"{prefix}{node.name}.")
        else:
            yield without_none(
                name=prefix + node.name,
                description=op.description,
                span=span_of(op),
                queue=queue_of(op),
            )


def edges(graph: Any, prefix: str = "") -> Iterator[Json]:
    wiring = graph.dependency_structure
    for node in graph.nodes:
        for node_input, outputs in wiring.input_to_upstream_outputs_for_node(node.name).items():
            collects = wiring.has_dynamic_fan_in_dep(node_input)
            for output in outputs:
                flow = "collect" if collects else "map" if output.is_dynamic else "plain"
                source = prefix + producer(output.node, output.output_name)
                for op in consumers(node, node_input.input_name):
                    yield {"from": source, "to": prefix + op, "flow": flow}
        if is_graph(node.definition):
            yield from edges(node.definition, f"{prefix}{node.name}.")


def producer(node: Any, output: str) -> str:
    graph = node.definition
    if not is_graph(graph):
        return node.name
    inner = graph.get_output_mapping(output).maps_from
    return f"{node.name}.{producer(graph.node_named(inner.node_name), inner.output_name)}"


def consumers(node: Any, name: str) -> list[str]:
    graph = node.definition
    if not is_graph(graph):
        return [node.name]
    inner = [m.maps_to for m in graph.input_mappings if m.graph_input_name == name]
    found = (op for to in inner for op in consumers(graph.node_named(to.node_name), to.input_name))
    return [f"{node.name}.{op}" for op in found]


def is_graph(definition: object) -> bool:
    return isinstance(definition, dg.GraphDefinition)


def describe_schedule(schedule: Any) -> Json:
    cron = schedule.cron_schedule
    return without_none(
        name=schedule.name,
        description=schedule.description,
        cron=[cron] if isinstance(cron, str) else list(cron),
        timezone=schedule.execution_timezone,
        job=schedule.job_name,
    )


def describe_sensor(assets: Any, sensor: Any) -> Json:
    described = without_none(name=sensor.name, description=sensor.description)
    if conditions.is_for_conditions(sensor):
        job_keys: Any = getattr(sensor, "asset_job_keys", None) or []
        jobs = sorted(key.job_name for key in job_keys)
        covers = covered_by(assets, sensor)
        return {**described, "jobs": jobs, "forConditions": True, "covers": covers}
    return {**described, "jobs": [target.job_name for target in sensor.targets]}


def with_defaults_as_one(sensors: list[Json]) -> list[Json]:
    """Each repository has its own default condition sensor, and those share one switch."""
    by_name: dict[str, Json] = {}
    for sensor in sensors:
        first = by_name.setdefault(sensor["name"], sensor)
        if first is not sensor and "covers" in first and "covers" in sensor:
            first["covers"] += sensor["covers"]
            first["jobs"] += sensor["jobs"]
    return list(by_name.values())


def covered_by(assets: Any, sensor: Any) -> list[Json]:
    def has_condition(node: Any) -> bool:
        observes = getattr(node, "auto_observe_interval_minutes", None)
        return bool(node.automation_condition or observes or sensor.default_condition)

    selection = sensor.asset_selection
    keys = sorted(selection.resolve(assets) & assets.executable_asset_keys)
    checks = sorted(selection.resolve_checks(assets))
    return [{"asset": key_text(key)} for key in keys if has_condition(assets.get(key))] + [
        {"asset": key_text(key.asset_key), "check": key.name}
        for key in checks
        if has_condition(assets.get(key))
    ]
