"""Tells a step which outputs exist, and which run stored each.

Dagster would search the event log, and it gets a re-execution wrong: in 0.11 a fan-in silently
drops what the earlier run stored, and a newly mapped step is looked for in the earlier run.
"""

from __future__ import annotations

from typing import Any

import dagster as dg
from dagster.core.execution.plan.outputs import StepOutputHandle

from daglens_worker.channel import Json
from daglens_worker.shared.patching import Function, Patch

SOURCE_RUN = Function(
    "dagster.core.execution.context.system",
    "StepExecutionContext._get_source_run_id",
    "self, step_output_handle",
)
MISSING_OUTPUTS = Function(
    "dagster.core.execution.plan.inputs",
    "FromMultipleSources._step_output_handles_no_output",
    "self, step_context",
)
# From 0.12 on, a fan-in looks in the earlier runs as well.
FAN_IN_FORGETS = dg.__version__.startswith("0.11.")

PATCH = Patch(
    "known outputs",
    needed=True,
    targets=[SOURCE_RUN, MISSING_OUTPUTS] if FAN_IN_FORGETS else [SOURCE_RUN],
)


def use_known_outputs(run: str, outputs: list[Json], complete: bool) -> None:
    """`complete` says that this process will read no other outputs."""
    sources = {
        StepOutputHandle(o["step"], o["output"], o.get("mappingKey")): o.get("run", run)
        for o in outputs
    }

    def source_run(context: Any, handle: Any) -> str:
        if context.run_id != run:
            return SOURCE_RUN.stock(context, handle)
        return sources.get(handle, run)

    def missing(fan_in: Any, context: Any) -> set[Any]:
        if context.run_id != run:
            return MISSING_OUTPUTS.stock(fan_in, context)
        wanted = set(fan_in.step_output_handle_dependencies)
        return (wanted if complete else MISSING_OUTPUTS.stock(fan_in, context)) - sources.keys()

    SOURCE_RUN.replace(source_run)
    if FAN_IN_FORGETS:
        MISSING_OUTPUTS.replace(missing)
