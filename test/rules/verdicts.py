"""Says what Dagster, Pydantic and PyYAML make of generated schemas, values and strings."""

import json
import sys
import warnings

import dagster as dg
from dagster._utils.schedules import is_valid_cron_string
from dagster_shared.yaml_utils import load_run_config_yaml


def check_config(job, run_config):
    """Does what a run does with its config, up to the op's body, and in a hundredth of the time."""
    config = dg.validate_run_config(job, run_config)["ops"][job.nodes[0].name]["config"]
    compute = job.nodes[0].definition.compute_fn
    if compute.has_config_arg():
        cls = compute.get_config_arg().annotation
        cls(**cls._get_non_default_public_field_values_cls(config))


def failure_of(function, *args, **kwargs):
    try:
        function(*args, **kwargs)
    except Exception as error:
        return str(error)
    return None


def read_scalar(text):
    try:
        value = load_run_config_yaml(f"key: {text}")["key"]
    except Exception:
        return None
    return [type(value).__name__, value]


warnings.simplefilter("ignore")
dg.JobDefinition.execute_in_process = check_config
request = json.load(sys.stdin)
module = {"__name__": "__main__"}
exec(request["source"], module)
verdicts = {
    "trials": [failure_of(module[name]) for name in request["trials"]],
    "scalars": [read_scalar(text) for text in request["scalars"]],
    "crons": [is_valid_cron_string(cron) for cron in request["crons"]],
    "dates": [
        not failure_of(dg.DailyPartitionsDefinition, day, fmt=fmt) for day, fmt in request["dates"]
    ],
}
print(json.dumps(verdicts))
