"""Says what a worker would find at its start, but opens no instance and imports no user code.

It prints its report anew after each stage, so that a crash loses only the rest.
`app/doctor/probes.ts` has the shapes of that and of its argument.
"""

from __future__ import annotations

import importlib.util
import json
import os
import platform
import sys
from importlib.machinery import PathFinder
from typing import Iterator

from daglens_worker import blame, environment, instance_files
from daglens_worker.channel import Json, without_none
from daglens_worker.errors import Refusal
from daglens_worker.instance_faults import inspect_config
from daglens_worker.server import import_backend
from daglens_worker.shared import patching


def inspect(modules: list[str], settings: list[str]) -> Iterator[Json]:
    installed = [name for name in modules if is_installed(name)]
    yield {"python": platform.python_version(), "installed": installed}
    try:
        backend = import_backend()
        patches = patching.apply_all(backend.PATCHES)
    except Refusal as refusal:
        yield {"dagster": refusal.details}
    except Exception as error:
        yield {"dagster": blame.reply_to(error, has_user_code=False)["refusal"]}
    else:
        version = sys.modules["dagster"].__version__
        yield {"dagster": {"kind": "ready", "version": version, "patches": patches}}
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
        environment.prepare(settings, reads_dotenv=is_current)
    except Refusal as refusal:
        return {"refusal": refusal.details}
    except (OSError, ValueError) as error:
        return {"fault": f".env cannot be read ({type(error).__name__}). Save it as UTF-8."}
    named = os.environ.get("DAGSTER_HOME")
    try:
        home = instance_files.instance_home(named, "") if named else None
    except Refusal as refusal:
        return {"home": named, "refusal": refusal.details}

    places = instance_files.config_places(home) if home or is_current else []
    config = instance_files.config_in_force(places)
    if config is None:
        return without_none(home=home)
    return without_none(home=home, config=config, **inspect_config(config))


report: Json = {}
for stage in inspect(**json.loads(sys.argv[1])):
    report.update(stage)
    print("\n" + json.dumps(report), flush=True)
