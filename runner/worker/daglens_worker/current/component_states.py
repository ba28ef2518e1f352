"""The components whose definitions come from stored state. `runner/states` refreshes them."""

from __future__ import annotations

import asyncio
import importlib
import inspect
import os
import sys
from typing import Any, NamedTuple

from daglens_worker.channel import Json, without_none
from daglens_worker.current import dbt_projects
from daglens_worker.current.instance import instance
from daglens_worker.errors import describe_exception
from daglens_worker.user_code import is_user_file

# Dagster fetches such state anew at each import.
NOT_STORED = "LEGACY_CODE_SERVER_SNAPSHOTS"
WRITERS = ("write_state_to_path", "refresh_state")
REACHING_OUT = frozenset(
    """
    socket.connect socket.getaddrinfo socket.gethostbyname socket.sendto subprocess.Popen os.system
    os.posix_spawn os.spawn
    """.split()  # noqa: SIM905
)


class Stored(NamedTuple):
    component: Any
    context: Any


_stored: dict[str, Stored] = {}
_built: set[str] = set()


def note(component: Any, context: Any) -> None:
    config = getattr(component, "defs_state_config", None)
    # Before Dagster 1.12 such components were a preview, and had other settings.
    kind = getattr(config, "management_type", None)
    if config and kind and kind.name != NOT_STORED and not is_only_a_copy(component):
        _stored.setdefault(config.key, Stored(component, context))


def note_built(component: Any) -> None:
    _built.update(key for key, each in _stored.items() if each.component is component)


def is_only_a_copy(component: Any) -> bool:
    """Whether its state is a dbt project on this machine, with nothing of the user's added."""
    writers = (getattr(component, name).__module__ for name in WRITERS)
    is_stock = all(each.partition(".")[0] in ("dagster", "dagster_dbt") for each in writers)
    return is_stock and local_dbt_folder(component) is not None


def local_dbt_folder(component: Any) -> str | None:
    manager = getattr(component, "_project_manager", None)
    project = getattr(manager, "args", None) or getattr(manager, "project", None)
    folder = getattr(project, "project_dir", None)
    return str(dbt_projects.absolute(folder)) if folder else None


def needs_copy(manager: Any) -> bool:
    managers = (getattr(each.component, "_project_manager", None) for each in _stored.values())
    return any(each is manager for each in managers)


def describe() -> list[Json]:
    return [
        without_none(
            key=key,
            refreshedAt=(seconds := refreshed_at(key, stored)) and seconds * 1000,
            isBuilt=key in _built,
            declaredIn=declaring_files(stored),
            dbtFolder=local_dbt_folder(stored.component),
        )
        for key, stored in _stored.items()
    ]


def refreshed_at(key: str, stored: Stored) -> float | None:
    kind = stored.component.defs_state_config.management_type
    if kind.name == "LOCAL_FILESYSTEM":
        paths = importlib.import_module("dagster.components.utils.project_paths")
        state = paths.get_local_state_path(key, stored.context.project_root)
        return state.stat().st_mtime if state.exists() else None
    versions = instance().defs_state_storage.get_latest_defs_state_info()
    version = versions and versions.info_mapping.get(key)
    return version.create_timestamp if version and version.management_type == kind else None


def declaring_files(stored: Stored) -> list[str]:
    place = stored.context.path
    files = [str(each) for each in [place, *place.glob("*.y*ml")] if each.is_file()]
    modules = map(inspect.getmodule, type(stored.component).__mro__)
    files += [getattr(module, "__file__", None) or "<built-in>" for module in modules]
    return sorted(set(filter(is_user_file, files)))


class ReachedOut(BaseException):
    """It is no `Exception`, so that the component's own handlers and retries let it through."""


class Trace:
    """What a refresh reads, and whether it looks beyond the files of this machine."""

    def __init__(self, offline: bool) -> None:
        self.offline = offline
        self.is_on = False
        self.reached_out = False
        self.read: set[str] = set()

    def hear(self, event: str, args: tuple[Any, ...]) -> None:
        if not self.is_on:
            return
        if event in REACHING_OUT:
            self.reached_out = True
            if self.offline:
                raise ReachedOut
        is_read = event == "open" and not args[2] & (os.O_WRONLY | os.O_RDWR)
        if is_read or event in ("os.listdir", "os.scandir"):
            is_import = sys._getframe(1).f_code.co_filename.startswith("<frozen importlib")
            if not is_import and not isinstance(args[0], int):
                self.read.add(os.path.realpath(os.fsdecode(args[0] or ".")))


def refresh(key: str, offline: bool) -> Json:
    """With `offline`, it is given up as soon as it would connect anywhere or start a program."""
    component, context = _stored[key]
    trace, error = Trace(offline), None
    sys.addaudithook(trace.hear)

    async def traced() -> None:
        # Not sooner, since on Windows a new event loop connects to itself.
        trace.is_on = True
        try:
            await component.refresh_state(context.project_root)
        finally:
            trace.is_on = False

    try:
        asyncio.run(traced())
    except (Exception, ReachedOut) as raised:
        error = describe_exception(raised)
    read = [path for path in trace.read if is_user_file(os.path.join(path, ""))]
    stateless = [path for path in read if dbt_projects.STATE_FOLDER not in path]
    return without_none(read=stateless, reachedOut=trace.reached_out, error=error)


def states_used() -> Json:
    return {"dbt": dbt_projects.describe(), "components": describe()}


CALLS = {
    "statesUsed": states_used,
    "refreshComponent": refresh,
    "installDbtPackages": dbt_projects.install_packages,
    "parseDbt": dbt_projects.parse,
    "valuesOfVariables": dbt_projects.values_of_variables,
    "recordOfParse": dbt_projects.record_of_parse,
}
