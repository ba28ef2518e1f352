"""What surrounds a step's execution in any Dagster version: interrupts, waits and the debugger."""

from __future__ import annotations

import contextlib
import importlib
import os
import queue
import signal
import sys
import threading
from typing import Any, Callable

from daglens_worker import hot_pages, stalls
from daglens_worker.channel import Json, channel, emit, without_none
from daglens_worker.errors import refuse
from daglens_worker.shared.metadata import from_json

CONTROL_THREAD = "daglens-control"

_current_step: str | None = None
_slot_granted = threading.Event()
_verdicts: queue.SimpleQueue[bool] = queue.SimpleQueue()


def supervised(execute: Callable[..., Any]) -> Callable[..., Any]:
    def supervise(
        run: str,
        step: str,
        known: Json,
        retries: bool,
        alone: str | None = None,
        remote: bool = False,
        debug: Json | None = None,
        outdated: Json | None = None,
    ) -> Json:
        enter_step(step)
        stalls.prepare()
        control = threading.Thread(target=listen, name=CONTROL_THREAD, daemon=True)
        # debugpy neither lists nor pauses a thread so marked, so it still listens at a breakpoint.
        vars(control).update(is_pydev_daemon_thread=True, pydev_do_not_trace=True)
        control.start()
        if debug is not None:
            wait_for_debugger(debug.get("debugpy"))
        result = execute(run, known, retries, alone, remote, **without_none(outdated=outdated))
        hot_pages.note()
        return result

    return supervise


def enter_step(step: str | None) -> None:
    global _current_step
    _current_step = step


def report_wait(wait: Json | None) -> None:
    if _current_step is not None:
        emit("waiting", step=_current_step, wait=wait)


# The package `daglens_remote` calls these two, and `report_wait`, when it finds this module.


def report_progress(fraction: object, message: str | None, metadata: Json) -> None:
    known = isinstance(fraction, (int, float)) and 0 <= fraction <= 1
    values = {label: from_json(value) for label, value in metadata.items()}
    if _current_step is not None:
        progress = {"fraction": fraction if known else None, "message": message, "metadata": values}
        emit("progressed", step=_current_step, **progress)


def reclaim_slot() -> None:
    """The runner gives a step's slot away while its work is on another machine."""
    if _current_step is not None and channel.is_open:
        _slot_granted.clear()
        report_wait({"on": "slot"})
        # In short turns, since Windows cannot interrupt a wait.
        while not _slot_granted.wait(0.5):
            pass
        report_wait(None)


def is_wanted(step: str) -> bool:
    """Asks the runner whether a step that may be up to date is to run."""
    emit("reached", step=step)
    while True:
        # In short turns, since Windows cannot interrupt a wait.
        with contextlib.suppress(queue.Empty):
            return _verdicts.get(timeout=0.5)


def listen() -> None:
    """Interrupts come as a message, since Windows has no signal to send."""
    while request := channel.receive():
        if request["call"] == "resume":
            _slot_granted.set()
        elif request["call"] == "verdict":
            _verdicts.put(request["runs"])
        elif request["call"] == "report-stall":
            stalls.report(request["step"])
        elif sys.platform == "win32":
            # Unlike `interrupt_main`, this also wakes a sleeping step.
            signal.raise_signal(signal.SIGINT)
        else:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    # The runner has died. The reaper is about to end this tree, unless it was killed as well.
    threading.Event().wait(1)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def wait_for_debugger(folder: str | None) -> None:
    os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")
    if folder:
        sys.path.insert(0, folder)
    try:
        debugpy: Any = importlib.import_module("debugpy")
    except ModuleNotFoundError:
        raise refuse("debugpy-missing") from None
    _, port = debugpy.listen(("127.0.0.1", 0))
    report_wait({"on": "debugger", "port": port})
    debugpy.wait_for_client()
    report_wait(None)
