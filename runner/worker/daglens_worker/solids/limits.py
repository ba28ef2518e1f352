"""What the instance says about runs, in the shape of `python/contract/instance.ts`."""

from __future__ import annotations

from dagster import PipelineRunStatus
from dagster.core.storage.pipeline_run import PipelineRunsFilter

from daglens_worker.channel import Json, without_none
from daglens_worker.solids.instance import instance

IN_PROGRESS = [PipelineRunStatus[name] for name in ("STARTING", "STARTED", "CANCELING")]


def describe_rules() -> Json:
    tags = getattr(instance().run_coordinator, "tag_concurrency_limits", None) or ()
    limits = without_none(
        most=run_limit(), tags=[without_none(**limit) for limit in tags], pools={}
    )
    launcher = f"run_launcher.{type(instance().run_launcher).__name__}"
    return {"settings": [launcher], "limits": limits, "retriesRuns": False, "hasLoggers": False}


def run_limit() -> int | None:
    return getattr(instance().run_coordinator, "max_concurrent_runs", None) or None


def runs_in_progress() -> list[Json]:
    runs = instance().get_runs(PipelineRunsFilter(statuses=IN_PROGRESS))
    return [{"id": run.run_id, "tags": dict(run.tags), "pools": []} for run in runs]


CALLS = {"runLimit": run_limit, "runsInProgress": runs_in_progress}
