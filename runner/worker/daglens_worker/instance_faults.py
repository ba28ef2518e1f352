"""Says why a Dagster instance cannot be opened, for the doctor and for a run alike."""

from __future__ import annotations

import contextlib
import importlib.util
import json
import os
import re
import sys
from typing import Any, Generator

from daglens_worker.channel import Json
from daglens_worker.errors import Refusal, describe_exception

STORAGE_KEYS = ["run_storage", "event_log_storage", "schedule_storage", "local_artifact_storage"]


@contextlib.contextmanager
def explained(config: str) -> Generator[None, None, None]:
    """Keeps the instance's faults from being taken for the code's. `config` need not exist."""
    try:
        yield
    except Exception as error:
        fault = inspect_config(config).get("fault") if os.path.isfile(config) else None
        headline = "{type}: {message}".format(**describe_exception(error)).splitlines()[0]
        raise Refusal(kind="instance-failed", cause=fault or headline) from None


def inspect_config(path: str) -> Json:
    """Names lines and keys only. Dagster's and YAML's own messages quote values, passwords too."""
    import yaml

    core = "dagster._core" if "dagster._core" in sys.modules else "dagster.core"
    try:
        with open(path, encoding="utf-8") as file:
            text = file.read()
        if "instance_class" in text:
            return {"unchecked": "It names an instance class, which only a run imports."}
        reader = importlib.import_module(f"{core}.instance.config")
        config, _ = reader.dagster_instance_config(os.path.dirname(path))
    except yaml.MarkedYAMLError as error:
        place = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        return {"fault": f"{path} is not valid YAML{place}. Correct it."}
    except Exception as error:
        causes = describe_config_error(error)
        return {"fault": f"Dagster does not accept {path}: {causes}. Correct it."}
    if lacking := lacking_for_storage(config):
        return {"fault": f"The storage in {path} needs {' and '.join(lacking)}."}
    if re.search("postgres|mysql", " ".join(storage_packages(config))):
        return {"unchecked": "Its database is not contacted until your code is loaded."}
    return {}


def storage_packages(config: Json) -> list[str]:
    """Not modules, since Dagster has aliases, such as `dagster.core`, that are in no file."""
    storage: Json = config.get("storage") or {}
    classes = [storage.get("custom"), *map(config.get, STORAGE_KEYS)]
    named = {each["module"].partition(".")[0] for each in classes if each}
    return sorted(named | {f"dagster_{kind}" for kind in storage.keys() & {"postgres", "mysql"}})


def lacking_for_storage(config: Json) -> list[str]:
    settings = json.dumps([config.get(key) for key in ("storage", *STORAGE_KEYS)], default=str)
    variables = sorted(set(re.findall(r'\{"env": "(\w+)"\}', settings)))
    absent = [name for name in storage_packages(config) if not importlib.util.find_spec(name)]
    return [
        *(f"{name} to be installed" for name in absent),
        *(f"{name} to be set" for name in variables if name not in os.environ),
    ]


def describe_config_error(error: Any) -> str:
    if not hasattr(error, "errors"):
        return f"reading it raised {type(error).__name__}"
    causes = [describe_cause(cause) for cause in error.errors]
    # With no causes, the message is one of Dagster's fixed sentences.
    return "; ".join(causes) or str(error).strip().rstrip(".")


def describe_cause(cause: Any) -> str:
    data = cause.error_data
    fields = getattr(data, "field_names", None) or [getattr(data, "field_name", "")]
    keys = [".".join(map(str, [*cause.stack.levels, field])).strip(".") for field in fields]
    reason: str = cause.reason.name
    if reason.endswith("NOT_DEFINED"):
        return f"it has no setting {', '.join(keys)}"
    verdict = "missing" if reason.startswith("MISSING") else "not valid"
    return f"{', '.join(keys)} is {verdict}"
