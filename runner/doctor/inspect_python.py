"""Says what a worker would find at its start, but opens no instance and imports no user code.

Its argument and its last line are the JSON of `runner/client/doctor/probes.ts`.
"""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import platform
import sys
from importlib.machinery import PathFinder
from typing import Any

from daglens_worker import environment
from daglens_worker.channel import Json, present
from daglens_worker.errors import Refusal, describe_exception
from daglens_worker.server import import_backend


def inspect(modules: list[str], settings: list[str]) -> Json:
    report: Json = {
        "python": platform.python_version(),
        "installed": [name for name in modules if is_installed(name)],
    }
    try:
        backend = import_backend()
    except Refusal as refusal:
        return {**report, "dagster": refusal.details}
    except Exception as error:
        return {**report, "dagster": {"kind": "broken", "error": describe_exception(error)}}
    dagster = {"kind": "ready", "version": sys.modules["dagster"].__version__}
    instance = inspect_instance(settings, backend.READS_DOTENV)
    return {**report, "dagster": dagster, "instance": instance}


def is_installed(module: str) -> bool:
    """Asking for the whole dotted name at once would import its packages."""
    top, *inner = module.split(".")
    spec = importlib.util.find_spec(top) if top else None
    for name in inner:
        spec = spec and PathFinder.find_spec(name, list(spec.submodule_search_locations or []))
    return spec is not None


def inspect_instance(settings: list[str], is_current: bool) -> Json:
    try:
        environment.prepare(settings, forks=False, reads_dotenv=is_current)
    except (OSError, ValueError) as error:
        return {"fault": f".env cannot be read ({type(error).__name__}). Save it as UTF-8."}
    named = os.environ.get("DAGSTER_HOME")
    try:
        home = environment.instance_home(named, "") if named else None
    except Refusal as refusal:
        return {"home": named, "fault": f"{refusal} Make that folder, or unset the variable."}

    beside_code = environment.settings_files("dagster.yaml") if is_current else []
    places = [os.path.join(home, "dagster.yaml")] if home else beside_code
    config = next(filter(os.path.isfile, reversed(places)), None)
    if config is None:
        return present(home=home)
    return present(home=home, config=config, **inspect_config(config, is_current))


def inspect_config(path: str, is_current: bool) -> Json:
    """Names lines and keys only. Dagster's and YAML's own messages quote values, passwords too."""
    import yaml

    core = "dagster._core" if is_current else "dagster.core"
    try:
        with open(path, encoding="utf-8") as file:
            text = file.read()
        if "instance_class" in text:
            return {"unchecked": "It names an instance class, which only a run imports."}
        importlib.import_module(f"{core}.instance.config").dagster_instance_config(
            os.path.dirname(path)
        )
    except yaml.MarkedYAMLError as error:
        place = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        return {"fault": f"{path} is not valid YAML{place}. Correct it."}
    except Exception as error:
        causes = describe_config_error(error)
        return {"fault": f"Dagster does not accept {path}: {causes}. Correct it."}
    return {}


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


print("\n" + json.dumps(inspect(**json.loads(sys.argv[1]))))
