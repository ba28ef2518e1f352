"""Tries each project folder in real Dagster, and prints the first failure of each as JSON."""

import importlib
import json
import logging
import os
import shutil
import sys
import warnings
from datetime import datetime, timezone
from pathlib import Path

import dagster as dg
from dagster._core.workspace.autodiscovery import loadable_targets_from_loaded_module
from dagster_shared.yaml_utils import load_run_config_yaml


def definitions_in(module):
    if hasattr(module, "defs"):
        loadable_targets_from_loaded_module(module)
        return module.defs

    def all_of(*types):
        return [value for value in vars(module).values() if isinstance(value, types)]

    return dg.Definitions(
        assets=all_of(dg.AssetsDefinition),
        jobs=all_of(dg.JobDefinition),
        schedules=all_of(dg.ScheduleDefinition),
    )


def run_whole(job, instance, run_config=None):
    partitions = job.partitions_def
    key = partitions.get_first_partition_key() if partitions else None
    job.execute_in_process(run_config, instance=instance, partition_key=key)


def run_ticks(repository, instance):
    now = datetime(2025, 1, 1, tzinfo=timezone.utc)
    for each in [*repository.schedule_defs, *repository.sensor_defs]:
        if isinstance(each, dg.AutomationConditionSensorDefinition):
            continue
        if isinstance(each, dg.ScheduleDefinition):
            context = dg.build_schedule_context(
                scheduled_execution_time=now, repository_def=repository
            )
        else:
            context = dg.build_sensor_context(instance=instance, repository_def=repository)
        for request in each.evaluate_tick(context).run_requests:
            repository.get_job(request.job_name or each.job_name).execute_in_process(
                request.run_config,
                instance=instance,
                tags=request.tags,
                asset_selection=request.asset_selection,
            )


def try_project(instance):
    """Runs what the project is there to show: `main`, its YAML, its ticks, or else every job."""
    module = importlib.import_module("definitions")
    defs = definitions_in(module)
    if hasattr(module, "main"):
        return module.main()
    dg.Definitions.validate_loadable(defs)
    repository = defs.get_repository_def()
    jobs = repository.get_all_jobs()
    named = [job for job in jobs if not job.name.startswith("__")]
    if Path("run.yaml").exists():
        text = Path("run.yaml").read_text()
        _, _, comment = text.partition("job=")
        job = repository.get_job(comment.split()[0]) if comment else [*named, *jobs][0]
        return run_whole(job, instance, load_run_config_yaml(text))
    if repository.schedule_defs or repository.sensor_defs:
        return run_ticks(repository, instance)
    for job in named or jobs:
        run_whole(job, instance)


def failure_in(folder, instance):
    os.chdir(folder)
    sys.path.insert(0, folder)
    try:
        try_project(instance)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    finally:
        # What one project has stored must not make another fail.
        shutil.rmtree(instance.storage_directory(), ignore_errors=True)
        sys.path.remove(folder)
        own = {path.stem for path in Path(folder).iterdir()} - {"pyproject", "run"}
        for name in [name for name in sys.modules if name.partition(".")[0] in own]:
            del sys.modules[name]
    return None


# So that a dbt project is parsed, as under `dagster dev`.
os.environ.update(DAGSTER_IS_DEV_CLI="1", DO_NOT_TRACK="1", DBT_SEND_ANONYMOUS_USAGE_STATS="false")
os.environ["PATH"] += os.pathsep + os.path.dirname(sys.executable)
warnings.simplefilter("ignore")
logging.disable(logging.CRITICAL)
with dg.DagsterInstance.ephemeral() as shared_instance:
    failures = [failure_in(folder, shared_instance) for folder in sys.argv[1:]]
print(json.dumps(failures))
