"""Finds out whether an import may be shared by steps: forked after it, or made ahead for them.

`python/contract/sharing.ts` is the contract, and `docs/architecture.md` has the reasoning.
"""

from __future__ import annotations

import functools
import importlib
import os
import random
import sys
from typing import Any

from daglens_worker import duckdb_support, heap, hot_pages, start_method, warm_modules
from daglens_worker.channel import Json, without_none
from daglens_worker.digests import native_writers
from daglens_worker.shared.plans import unseal
from daglens_worker.sharing import events, hooks, keeping, loaders, repeated_warnings, stamps
from daglens_worker.sharing.imports import imports
from daglens_worker.sharing.keeping import is_unused, note_call
from daglens_worker.sharing.leftovers import leftovers, threads_end
from daglens_worker.sharing.libraries import repair_after_fork
from daglens_worker.sharing.trial import EXIT_SECONDS, trial
from daglens_worker.sharing.watch import watch

__all__ = ["after_fork", "begin", "calls_around", "is_unused", "mark_base", "note_call"]


def begin(forks: bool) -> None:
    """Comes before any import that is not of the standard library."""
    watch.forks = forks
    loaders.install()
    duckdb_support.patch_on_import(forks)
    native_writers.patch_on_import()


def calls_around(backend: Any, databases: str | None) -> Json:
    """`databases` is the folder of the instance's SQLite files, which no fork finds open."""
    mark_base()
    if databases:
        watch.pass_over(databases)
    hooks.install()
    events.install()
    return {
        **backend.CALLS,
        "trial": trial,
        "preload": preload,
        "load": functools.partial(observed, backend),
        "imported": imports.report,
        "verdict": verdict,
        "keep": functools.partial(keeping.keep, backend),
        "catchUp": functools.partial(keeping.catch_up, backend),
        "prepareJob": functools.partial(keeping.prepare_job, backend),
        "vouch": keeping.vouch,
        "differs": keeping.differs,
        "settle": keeping.settle,
        "changed": stamps.changed,
    }


def mark_base() -> None:
    warm_modules.mark()
    imports.mark_base()


def observed(
    backend: Any,
    location: Json,
    recipe: str | None = None,
    cache: str | None = None,
    method: str | None = None,
    vouched: str | None = None,
) -> None:
    """With a `cache` folder for rewritten code, the watch goes on until `verdict` is called."""
    start_method.use(method)
    imports.begin()
    # These are variables like those that the code sets, and a run's steps inherit them.
    has_secrets = recipe is None and backend.inject_secrets(location["name"])
    if cache:
        keeping.stored_state[:] = [repr(backend.stored_state())]
        if watch.forks:
            hot_pages.begin()
        leftovers.begin()
        watch.begin(cache)
        # A loader may give other secrets to the next launch.
        watch.keepable = not has_secrets
    model = unseal(vouched) if vouched else None
    watch.vouched = model and model["sources"]
    watch.importing = True
    try:
        with repeated_warnings.counted(), heap.rarely_collected():
            backend.CALLS["load"](location, recipe)
        imports.check_draws()
        if cache:
            stamps.take(stamps.identity, os.getcwd())
        if model:
            # What changed between the two imports must count as a change here too.
            stamps.inherit(model)
            keeping.stored_state[:] = {*keeping.stored_state, *model["state"]}
    finally:
        watch.importing = False
        if not cache:
            imports.end()


def after_fork() -> None:
    repair_after_fork()
    watch.is_kept = False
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
    with imports.trusting(True), events.stamping(), heap.rarely_collected():
        for name in names:
            importlib.import_module(name)
    sys.meta_path.remove(stamps.lookups)
    if watch.forks:
        threads_end(EXIT_SECONDS)
        heap.fill_gaps()
    warm_modules.mark()
