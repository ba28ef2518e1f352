"""Describes the parts of an execution plan for `scheduler/plan.ts`, and cuts one step out of it."""

from __future__ import annotations

import base64
import pickle
from typing import Any

from daglens_worker.channel import Json, without_none


def describe_input(plan: Any, source: Any) -> Json:
    if not hasattr(source, "resolved_by_step_key"):
        handles = source.step_output_handle_dependencies
        kind = "fan-in" if hasattr(source, "sources") else "plain"
        return {"kind": kind, "sources": [describe_source(plan, handle) for handle in handles]}
    return {
        "kind": "collect" if type(source).__name__ == "FromDynamicCollect" else "map",
        "source": describe_source(plan, source.get_step_output_handle_dep_with_placeholder()),
        "fanOut": {"step": source.resolved_by_step_key, "output": source.resolved_by_output_name},
    }


def describe_source(plan: Any, handle: Any) -> Json:
    properties = plan.get_step_output(handle).properties
    is_check = getattr(properties, "asset_check_key", None) is not None
    return {"step": handle.step_key, "output": handle.output_name, "check": is_check}


def describe_retry(policy: Any) -> Json:
    return without_none(
        max=policy.max_retries,
        delay=policy.delay or 0,
        backoff=policy.backoff and policy.backoff.name,
        jitter=policy.jitter and policy.jitter.name,
    )


def single_step_plan(plan: Any, key: str, state: Any) -> Any:
    """Costs the same in a plan of any size, unlike `build_subset_plan`. It changes `plan`."""
    steps = getattr(plan, "step_dict_by_key", None) or {step.key: step for step in plan.steps}
    for producers, handles in plan.resolvable_map.items():
        if all(producer in state.dynamic_mappings for producer in producers):
            for handle in handles:
                resolved: Any = plan.step_dict[handle].resolve(state.dynamic_mappings)
                found: Any = [resolved] if hasattr(resolved, "key") else resolved
                steps.update({step.key: step for step in found})
    step = steps[key]
    nearby = [
        step,
        *(steps[name] for name in step.get_execution_dependency_keys() if name in steps),
    ]
    return plan._replace(
        step_dict={near.handle: near for near in nearby},
        executable_map={key: step.handle},
        resolvable_map={},
        step_handles_to_execute=[step.handle],
        known_state=state,
        artifacts_persisted=True,
    )


def seal(value: Json) -> str:
    """For values that pass from one worker to another, through a runner that does not read them."""
    return base64.b64encode(pickle.dumps(value)).decode()


def unseal(sealed: str) -> Json:
    return pickle.loads(base64.b64decode(sealed))
