"""Finds out whether an import may be shared by the processes that are forked after it.

`python/contract/sharing.ts` is the contract, and `docs/architecture.md` has the reasoning.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
import random
import sys
from typing import Any

from daglens_worker import (
    duckdb_support,
    finalizers,
    heap,
    hot_pages,
    start_method,
    user_globals,
    warm_modules,
)
from daglens_worker.channel import Json, without_none
from daglens_worker.sharing import events, hooks, loaders, repeated_warnings, stamps, swapping
from daglens_worker.sharing.imports import imports
from daglens_worker.sharing.leftovers import leftovers, threads_end
from daglens_worker.sharing.libraries import repair_after_fork
from daglens_worker.sharing.trial import EXIT_SECONDS, trial
from daglens_worker.sharing.watch import watch

__all__ = ["after_fork", "begin", "calls_around"]

_state_at_import: list[object] = []


def begin(forks: bool) -> None:
    """Comes before any import that is not of the standard library."""
    loaders.install()
    duckdb_support.patch_on_import(forks)


def calls_around(backend: Any, forks: bool, databases: str | None) -> Json:
    """`databases` is the folder of the instance's SQLite files, which no fork finds open."""
    warm_modules.mark()
    imports.mark_base()
    watch.databases = databases
    if forks:
        hooks.install()
        events.install()
    return {
        **backend.CALLS,
        "trial": trial,
        "preload": preload,
        "load": functools.partial(observed, backend),
        "imported": imports.report,
        "verdict": verdict,
        "keep": functools.partial(keep, backend),
        "catchUp": functools.partial(catch_up, backend),
        "changed": stamps.changed,
    }


def observed(
    backend: Any,
    location: Json,
    recipe: str | None = None,
    cache: str | None = None,
    method: str | None = None,
) -> None:
    """With a `cache` folder for rewritten code, the watch goes on until `verdict` is called."""
    start_method.use(method)
    imports.begin()
    # These are variables like those that the code sets, and a run's steps inherit them.
    has_secrets = recipe is None and backend.inject_secrets(location["name"])
    if cache:
        _state_at_import[:] = [backend.stored_state()]
        hot_pages.begin()
        leftovers.begin()
        watch.begin(cache)
        # A loader may give other secrets to the next launch.
        watch.keepable = not has_secrets
    watch.importing = True
    try:
        with repeated_warnings.counted(), heap.rarely_collected():
            backend.CALLS["load"](location, recipe)
        imports.check_draws()
        if cache:
            stamps.take(stamps.identity, os.getcwd())
    finally:
        watch.importing = False
        if not cache:
            imports.end()


def keep(backend: Any) -> Json:
    """What this import may be kept for. The watch goes on, since planning runs user code too."""
    if watch.keepable:
        with contextlib.suppress(Exception):
            backend.prepare_to_keep()
    leftovers.check()
    user_globals.note()
    finalizers.freeze()
    swapping.note_suspended()
    heap.fill_gaps()
    use = "nothing" if not watch.keepable else "questions" if watch.obstacle else "runs"
    return {"use": use, "libraries": list(imports.libraries)}


def catch_up(backend: Any) -> bool:
    return [backend.stored_state()] == _state_at_import and swapping.catch_up()


def after_fork() -> None:
    repair_after_fork()
    if watch.active:
        imports.random_state = random.getstate()
        leftovers.begin_in_fork()


def verdict() -> Json:
    imports.end()
    watch.end()
    leftovers.check()
    return without_none(obstacle=watch.obstacle, libraries=list(imports.libraries.values()))


def preload(names: list[str]) -> None:
    sys.meta_path.insert(0, stamps.lookups)
    with imports.trusting(True), events.stamping():
        for name in names:
            importlib.import_module(name)
    threads_end(EXIT_SECONDS)
    sys.meta_path.remove(stamps.lookups)
    warm_modules.mark()
    heap.fill_gaps()
