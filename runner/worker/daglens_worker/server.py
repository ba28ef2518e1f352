"""Answers the runner's calls in order. `python/contract/calls.ts` is the contract."""

from __future__ import annotations

import contextlib
import functools
import gc
import importlib
import os
import sys
from typing import Any, Callable, Dict, Generator, NoReturn

from daglens_worker import (
    blame,
    dbt_process,
    environment,
    forking,
    heap,
    hot_pages,
    instance_files,
    needless_imports,
    remote,
    sharing,
    start_method,
    steps,
    tables,
)
from daglens_worker.channel import Json, channel, take_standard_streams, without_none
from daglens_worker.errors import Refusal, describe_exception
from daglens_worker.finishing import finish
from daglens_worker.shared import patching, rehearsing

Calls = Dict[str, Callable[..., Any]]

# Dagster walks a job's graph by recursion, from a node that varies from one process to the next.
# With Python's own limit, a chain of a thousand assets would fail now and then.
RECURSION_LIMIT = 3_001

_has_user_code = False


def serve() -> NoReturn:
    take_standard_streams()
    try:
        while request := channel.receive():
            reply(request["id"], handle(request))
            if request["call"] == "execute":
                break
    except BrokenPipeError:
        pass
    if sharing.is_unused():
        os._exit(0)
    finish(forking.is_fork)


def reply(request_id: int, message: Json) -> None:
    try:
        channel.send({"id": request_id, **message})
    except (TypeError, ValueError, RecursionError) as error:
        channel.send({"id": request_id, **blame.reply_to(error, _has_user_code)})


def handle(request: Json) -> Json:
    global _has_user_code
    name = request["call"]
    _has_user_code = _has_user_code or name == "load"
    sharing.note_call(name)
    # A step gets the stack that Dagster would give it.
    with contextlib.nullcontext() if name == "execute" else deep_stack():
        try:
            return {"result": calls[name](**request["params"])}
        except Refusal as refusal:
            return {"refusal": refusal.details}
        except BaseException as error:  # The user's import may call sys.exit().
            return blame.reply_to(error, _has_user_code)


def start(home: str, settings: list[str], cache: str, forks: bool, umask: int) -> Json:
    """Imports Dagster and opens the instance. None of the user's code runs."""
    os.umask(umask)
    start_method.use(start_method.USUAL)
    sharing.begin(forks)
    # Imports make little garbage, and looking for it takes a fifth of their time.
    gc.disable()
    with needless_imports.spared():
        backend = import_backend()
        patching.apply_all(backend.PATCHES)
    patching.apply_on_import(backend.LIBRARY_PATCHES)
    dbt_process.patch_subprocess()
    instance_files.cache_folder[:] = [cache]
    environment.prepare(settings, backend.READS_DOTENV)
    with needless_imports.spared():
        instance = backend.open_instance(os.environ.get("DAGSTER_HOME"), home)
    databases = instance.sqlite and instance.sqlite.folder
    calls.update(sharing.calls_around(backend, databases))
    calls["execute"] = steps.supervised(backend.CALLS["execute"])
    calls["rehearse"] = functools.partial(rehearse, backend, forks)
    gc.freeze()
    gc.enable()
    return without_none(
        pid=os.getpid(),
        dagster=sys.modules["dagster"].__version__,
        instance=os.path.realpath(instance.home),
        installed=environment.installed(),
        settings=[*environment.settings_files(".env"), *instance.config_places],
        log=instance.sqlite and instance.sqlite.log,
    )


def rehearse(backend: Any, forks: bool) -> None:
    if patching.speed_is_wanted():
        with heap.rarely_collected():
            rehearsing.attempt(backend.rehearse)
        gc.collect()
        gc.freeze()
        sharing.mark_base()
    if forks:
        heap.fill_gaps()


@contextlib.contextmanager
def deep_stack() -> Generator[None, None, None]:
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, RECURSION_LIMIT))
    try:
        yield
    finally:
        # The user's import may have set a limit of its own.
        if sys.getrecursionlimit() == RECURSION_LIMIT:
            sys.setrecursionlimit(usual)


def import_backend() -> Any:
    """Dagster's private modules are imported only by the back end for its version."""
    try:
        import dagster
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "dagster":
            raise Refusal(kind="dagster-missing") from None
        raise Refusal(kind="dagster-broken", error=describe_exception(error)) from None

    release = tuple(int(part) for part in dagster.__version__.split(".")[:2] if part.isdigit())
    # A checkout of Dagster calls itself "1!0+dev".
    if not release or release >= (1, 9):
        return importlib.import_module("daglens_worker.current")
    if release in ((0, 11), (0, 12)):
        # Early releases of 0.11 lack modules that the back end needs.
        with contextlib.suppress(ImportError):
            return importlib.import_module("daglens_worker.solids")
    raise Refusal(kind="dagster-unsupported", version=dagster.__version__)


# The back end's calls join these at `start`.
calls: Calls = {
    "start": start,
    "adopt": environment.adopt,
    "useStartMethod": start_method.use,
    "fork": forking.fork,
    "copyHotPages": hot_pages.copy,
    "release": forking.release,
    "reap": forking.reap,
    "copyJsonFile": tables.copy_json_file,
    "listTables": tables.list_tables,
    **remote.CALLS,
}
