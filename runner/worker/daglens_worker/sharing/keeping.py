"""The calls of a process whose import is kept. `keepingCalls` in the contract describes them."""

from __future__ import annotations

import contextlib
import sys
from typing import Any

from daglens_worker import finalizers, heap, user_globals
from daglens_worker.channel import Json, without_none
from daglens_worker.shared.plans import seal, unseal
from daglens_worker.sharing import rewrite, stamps, swapping
from daglens_worker.sharing.imports import imports
from daglens_worker.sharing.leftovers import leftovers
from daglens_worker.sharing.watch import watch
from daglens_worker.user_code import holds_packages

# These change Dagster's own objects, or fill the memory, even if none of the user's code runs.
CALLS_WITH_TRACES = ("tick", "tickConditions", "explainCondition", "copyValue")

MANY_OBJECTS = 10_000

# What the instance held for components as the import began.
stored_state = [""]
# A simulation's process has a pretend clock and instance, so it must serve nothing else.
_is_spent = False


def keep(backend: Any) -> Json:
    """The watch goes on, since planning runs user code too."""
    if watch.keepable:
        with contextlib.suppress(Exception):
            backend.prepare_to_keep()
    leftovers.check()
    user_globals.note()
    finalizers.freeze()
    swapping.note_suspended()
    swapping.drop_spent_code()
    heap.note_gaps()
    watch.vouched, watch.is_kept, watch.is_used = None, True, False
    use = "nothing" if not watch.keepable else "questions" if watch.obstacle else "runs"
    return {"use": use, "libraries": list(imports.libraries), "objects": sys.getallocatedblocks()}


def prepare_job(backend: Any, selection: Json) -> None:
    before = sys.getallocatedblocks()
    backend.CALLS["prepareJob"](selection)
    # Describing a large job leaves megabytes of text behind.
    if sys.getallocatedblocks() - before > MANY_OBJECTS:
        heap.note_gaps()


def catch_up(backend: Any) -> bool:
    return [repr(backend.stored_state())] == stored_state and swapping.catch_up()


def vouch() -> str:
    return seal({"sources": rewrite.digests, "state": stored_state, **stamps.export()})


def differs(vouched: str) -> Json | None:
    model = unseal(vouched)
    for _, path in stamps.outdated(model["stamps"], passing_over=holds_packages):
        if path not in model["sources"]:
            return without_none(path=path, place=model["places"].get(path))
    module = stamps.Lookups(model["lookups"]).changed()
    return {"path": module} if module else None


def is_unused() -> bool:
    """Whether it holds a shared import, and has only waited. No step is there to clean up after."""
    return watch.is_kept and watch.active and not watch.is_used


def note_call(name: str) -> None:
    global _is_spent
    _is_spent |= name == "beginSimulation"
    watch.is_used |= _is_spent or name in CALLS_WITH_TRACES


def settle() -> str:
    sys.stdout.flush()
    sys.stderr.flush()
    if _is_spent or leftovers.found():
        return "nothing"
    return "runs" if watch.active and not watch.is_used else "questions"
