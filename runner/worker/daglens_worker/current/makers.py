"""Tells how the assets of a selection can be built, without the cost of making a job of them."""

from __future__ import annotations

from typing import Any

from daglens_worker.channel import Json, without_none
from daglens_worker.current.patches import passed_steps
from daglens_worker.current.planning import is_in_memory
from daglens_worker.current.reads import loaded_assets
from daglens_worker.current.selection import IMPLICIT_JOB, find_assets
from daglens_worker.shared.keys import check_json, key_text, parse_key
from daglens_worker.shared.loaded import repositories


def describe(selection: Json) -> Json:
    passed_steps.verify()
    target = find_assets(selection)
    repository = repositories[target["repository"]].definition
    graph, job = repository.asset_graph, repository.get_job(IMPLICIT_JOB)
    resources: Json = job.resource_defs
    in_memory = {key for key, resource in resources.items() if is_in_memory(resource)}
    nodes = [graph.get(parse_key(text)) for text in target["assets"]]
    makers: dict[int, Json] = {}

    def maker_of(definition: Any) -> Json:
        empty: Json = {
            "assets": [],
            "checks": [],
            "checkInputs": [],
            "isDivisible": definition.can_subset,
        }
        return makers.setdefault(id(definition), empty)

    samples: dict[object, list[str]] = {}
    selected = {node.key for node in nodes}
    for node in nodes:
        definition = node.assets_def
        maker_of(definition)["assets"].append(
            without_none(
                key=key_text(node.key),
                loads=loaded_assets(job, node.key),
                isInMemory=bool(in_memory) and has_value(node) and node.io_manager_key in in_memory,
            )
        )
        for check in sorted(node.check_keys):
            checker = graph.assets_def_for_key(check)
            maker_of(checker)["checks"].append(check_json(check))
            # One that is part of an asset's own op runs whenever that op's inputs call for it.
            for key in (
                () if checker.keys else sorted({*checker.keys_by_input_name.values()} - {node.key})
            ):
                maker_of(checker)["checkInputs"].append(
                    {**check_json(check), "input": key_text(key)}
                )
        together = {node.key} if definition.can_subset else definition.keys
        is_split = not together <= selected
        kind = (node.partitions_def, node.backfill_policy, is_split)
        if kind not in samples:
            samples[kind] = [key_text(key) for key in together & selected]
    return {
        "makers": list(makers.values()),
        "samples": [key for keys in samples.values() for key in keys],
    }


def has_value(node: Any) -> bool:
    if not node.is_materializable:
        return False
    definition = node.assets_def
    name = definition.get_output_name_for_asset_key(node.key)
    return not definition.node_def.output_def_named(name).dagster_type.is_nothing
