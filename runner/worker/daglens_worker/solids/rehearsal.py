"""Runs a tiny pipeline in a scratch instance, so that forks inherit what Dagster then prepares."""

import uuid
from typing import Any

import dagster as dg

from daglens_worker.solids import clerk, definitions, execution, planning, selection
from daglens_worker.solids.instance import scratch_instance


@dg.solid
def source(context: Any) -> int:
    context.log.info("rehearsing")
    return 1


@dg.solid
def derived(_context: Any, value: int) -> int:
    return value


@dg.pipeline(mode_defs=[dg.ModeDefinition(resource_defs={"io_manager": dg.fs_io_manager})])
def rehearsal() -> None:
    derived(source())  # pyright: ignore[reportCallIssue]


def rehearse(folder: str) -> None:
    with scratch_instance(folder):
        module = {"kind": "module", "name": __name__}
        definitions.load({"workingDirectory": folder, "target": module})
        planning.plan(selection.select({"kind": "job"}))
        run = str(uuid.uuid4())
        execution.create_run(run, {})
        clerk.start_run(run, "rehearsal")
        execution.execute(run, {"outputs": [], "retries": {}, "mappings": {}}, retries=False)
        clerk.end_run(run, "succeeded")
