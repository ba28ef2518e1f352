"""Tells how each part of an automation condition comes out, as `common/model/explanation.ts`."""

from __future__ import annotations

from typing import Any

from dagster._utils.schedules import schedule_execution_time_iterator

from daglens_worker.channel import Json, without_none
from daglens_worker.current import conditions
from daglens_worker.current.partitions import partitions_as_of, valid_key
from daglens_worker.current.patches.pending_work import subset_of
from daglens_worker.errors import describe_exception, refuse
from daglens_worker.shared.keys import key_text, key_texts, parse_key
from daglens_worker.shared.loaded import repositories

KEYS_LISTED = 10
OPERATORS = {
    "AndAutomationCondition": "and",
    "OrAutomationCondition": "or",
    "NotAutomationCondition": "not",
    "SinceCondition": "since",
    "NewlyTrueCondition": "newly-true",
    "AnyDepsCondition": "any",
    "AnyChecksCondition": "any",
    "AllDepsCondition": "all",
    "AllChecksCondition": "all",
    "EntityMatchesCondition": "other",
}


def condition_sensor(asset: str) -> str:
    """The sensor that evaluates the asset's condition."""
    return sensor_of(asset)[1].name


def sensor_of(asset: str) -> tuple[Any, Any]:
    """Returns its graph first."""
    key = parse_key(asset)
    loaded = [each.definition for each in repositories.values()]
    for repository in loaded:
        graph = repository.asset_graph
        for sensor in filter(conditions.is_for_conditions, repository.sensor_defs):
            is_target = key in sensor.asset_selection.resolve(graph)
            if is_target and (graph.get(key).automation_condition or sensor.default_condition):
                return graph, sensor
    known = [key for each in loaded for key in each.asset_graph.get_all_asset_keys()]
    if key in known:
        raise refuse("no-condition", asset=asset)
    raise refuse("unknown-asset", [asset], key_texts(known), asset=asset)


def explain_condition(
    asset: str,
    time: float,
    pending: list[Json],
    neighbours: list[str],
    cursor: str | None = None,
    partition: str | None = None,
) -> Json:
    (graph, trigger), key = sensor_of(asset), parse_key(asset)
    try:
        past = conditions.read_cursor(cursor, graph)
        evaluation = conditions.evaluate(graph, trigger, past, time, pending, neighbours)
    except Exception as error:
        return {"error": describe_exception(conditions.cause_of(error))}

    with partitions_as_of(evaluation.view.effective_dt):
        return describe_whole(evaluation.results[key], evaluation.view, time, partition)


def describe_whole(result: Any, view: Any, time: float, partition: str | None) -> Json:
    key, graph = result.key, view.asset_graph
    whole = view.get_full_subset(key=key)
    if not whole.is_partitioned:
        if partition is not None:
            raise refuse("not-partitioned")
        return {"tree": describe_part(result, whole, time)}
    if partition is not None:
        chosen = valid_key(graph.get(key).partitions_def, partition)
        return {"tree": describe_part(result, subset_of(view, key, {chosen}), time)}
    keys = keys_in(whole)
    latest = keys and describe_part(result, subset_of(view, key, {keys[-1]}), time)
    focus = {"partition": keys[-1], "tree": latest} if keys else None
    return without_none(tree=describe_part(result, whole, time), latest=focus)


def describe_part(result: Any, focus: Any, time: float) -> Json:
    """`focus` is the partitions in question, of the asset or check that the part is about."""
    condition = result.condition
    asked = focus.compute_intersection(result._context.candidate_subset)
    holding = asked.compute_intersection(result.true_subset)
    counts = counts_of(asked, holding)
    return without_none(
        operator=OPERATORS.get(type(condition).__name__, "fact"),
        name=entity_name(condition.key) if hasattr(condition, "key") else condition.name,
        # The rules of an `AutoMaterializePolicy` all have one name.
        label=condition.description if hasattr(condition, "rule") else condition.get_label(),
        holds=None if asked.is_empty else not holding.is_empty,
        partitions=counts,
        cron=cron_of(condition, time),
        parts=[
            describe_part(part, focus_for(part, result, focus), time)
            for part in result.child_results
        ],
    )


def focus_for(part: Any, whole: Any, focus: Any) -> Any:
    """An asset that depends on itself is its own parent, at other partitions."""
    if part.key == whole.key:
        is_own_parent = OPERATORS.get(type(whole.condition).__name__) == "other"
        return focus.compute_mapped_subset(part.key, "up") if is_own_parent else focus
    is_child = part.key in whole._context.asset_graph.get(whole.key).child_entity_keys
    return focus.compute_mapped_subset(part.key, "down" if is_child else "up")


def counts_of(asked: Any, holding: Any) -> Json | None:
    if not asked.is_partitioned:
        return None
    return {"asked": asked.size, "holding": holding.size, "latest": keys_in(holding)[-KEYS_LISTED:]}


def keys_in(subset: Any) -> list[str]:
    keys = subset.get_internal_subset_value().get_partition_keys()
    is_unordered = type(keys) in (set, frozenset)
    return sorted(keys) if is_unordered else list(keys)


def entity_name(key: Any) -> str:
    return f"{key_text(key.asset_key)}:{key.name}" if hasattr(key, "asset_key") else key_text(key)


def cron_of(condition: Any, time: float) -> Json | None:
    if type(condition).__name__ != "CronTickPassedCondition":
        return None
    cron, zone = condition.cron_schedule, condition.cron_timezone
    previous = next(schedule_execution_time_iterator(time // 1000, cron, zone, ascending=False))
    following = next(schedule_execution_time_iterator(time // 1000 + 1, cron, zone))
    times = {"previous": previous.timestamp() * 1000, "next": following.timestamp() * 1000}
    return {**times, "timezone": zone}


CALLS: dict[str, Any] = {"conditionSensor": condition_sensor, "explainCondition": explain_condition}
