"""Tells a step which outputs exist, and which run stored each.

Dagster would search the event log, and it gets a re-execution wrong: in 0.11 a fan-in silently
drops what the earlier run stored, and a newly mapped step is looked for in the earlier run.
"""

from __future__ import annotations

from typing import Any

from dagster.core.execution.context.system import StepExecutionContext
from dagster.core.execution.plan.inputs import FromMultipleSources
from dagster.core.execution.plan.outputs import StepOutputHandle

from daglens_worker.channel import Json


def use_known_outputs(run: str, outputs: list[Json], complete: bool) -> None:
    """`complete` says that this process will read no other outputs."""
    sources = {
        StepOutputHandle(o["step"], o["output"], o.get("mappingKey")): o.get("run", run)
        for o in outputs
    }
    stock_source = StepExecutionContext._get_source_run_id
    stock_missing: Any = getattr(FromMultipleSources, "_step_output_handles_no_output", None)

    def source_run(context: Any, handle: Any) -> str:
        return sources.get(handle, run) if context.run_id == run else stock_source(context, handle)

    def missing(fan_in: Any, context: Any) -> set[Any]:
        if context.run_id != run:
            return stock_missing(fan_in, context)
        wanted = set(fan_in.step_output_handle_dependencies)
        return (wanted if complete else stock_missing(fan_in, context)) - sources.keys()

    StepExecutionContext._get_source_run_id = source_run
    # From 0.12 on, a fan-in looks in the earlier runs as well.
    if stock_missing:
        FromMultipleSources._step_output_handles_no_output = missing
