"""Says what a worker would find at its start, but opens no instance and imports no user code.

It prints its report anew after each stage, so that a crash loses only the rest.
`runner/client/doctor/probes.ts` has the shapes of that and of its argument.
"""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import platform
import re
import sys
from importlib.machinery import PathFinder
from typing import Any, Iterator

from daglens_worker import environment, instance_files
from daglens_worker.channel import Json, present
from daglens_worker.errors import Refusal, describe_exception
from daglens_worker.server import import_backend

STORAGE_KEYS = ["run_storage", "event_log_storage", "schedule_storage", "local_artifact_storage"]


def inspect(modules: list[str], settings: list[str]) -> Iterator[Json]:
    installed = [name for name in modules if is_installed(name)]
    yield {"python": platform.python_version(), "installed": installed}
    try:
        backend = import_backend()
    except Refusal as refusal:
        yield {"dagster": refusal.details}
    except Exception as error:
        yield {"dagster": {"kind": "broken", "error": describe_exception(error)}}
    else:
        yield {"dagster": {"kind": "ready", "version": sys.modules["dagster"].__version__}}
        yield {"instance": inspect_instance(settings, backend.READS_DOTENV)}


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
    except Refusal as refusal:
        return {"fault": str(refusal)}
    except (OSError, ValueError) as error:
        return {"fault": f".env cannot be read ({type(error).__name__}). Save it as UTF-8."}
    named = os.environ.get("DAGSTER_HOME")
    try:
        home = instance_files.instance_home(named, "") if named else None
    except Refusal as refusal:
        return {"home": named, "fault": f"{refusal} Make that folder, or unset the variable."}

    places = instance_files.config_places(home) if home or is_current else []
    config = instance_files.config_in_force(places)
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
        reader = importlib.import_module(f"{core}.instance.config")
        config, _ = reader.dagster_instance_config(os.path.dirname(path))
    except yaml.MarkedYAMLError as error:
        place = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        return {"fault": f"{path} is not valid YAML{place}. Correct it."}
    except Exception as error:
        causes = describe_config_error(error)
        return {"fault": f"Dagster does not accept {path}: {causes}. Correct it."}
    lacking = lacking_for_storage(config)
    return {"fault": f"The storage in {path} needs {' and '.join(lacking)}."} if lacking else {}


def lacking_for_storage(config: Json) -> list[str]:
    storage: Json = config.get("storage") or {}
    classes = [storage.get("custom"), *map(config.get, STORAGE_KEYS)]
    modules = [each["module"] for each in classes if each]
    modules += [f"dagster_{kind}" for kind in ("postgres", "mysql") if kind in storage]
    variables = re.findall(r'\{"env": "(\w+)"\}', json.dumps([storage, classes], default=str))
    return [
        *(f"{name} to be installed" for name in sorted(set(modules)) if not is_installed(name)),
        *(f"{name} to be set" for name in sorted(set(variables)) if name not in os.environ),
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


report: Json = {}
for stage in inspect(**json.loads(sys.argv[1])):
    report.update(stage)
    print("\n" + json.dumps(report), flush=True)
