"""Tries a listed library in a throwaway process, to learn whether its forks can be trusted."""

from __future__ import annotations

import gc
import importlib
import json
import os
import select
import signal
import threading
from typing import NoReturn

from daglens_worker import warm_modules
from daglens_worker.channel import Json
from daglens_worker.finishing import finish
from daglens_worker.sharing import libraries
from daglens_worker.sharing.leftovers import survey, threads_end
from daglens_worker.user_code import is_user_file, module_file

WORK_SECONDS = 60
EXIT_SECONDS = 5


class Fault(Exception):
    """Its argument is a fault of `python/contract/sharing.ts`."""


def trial(name: str, failed: list[str]) -> str | None:
    """Adds the module to those that have passed here. After a fault, this process is of no use."""
    try:
        if import_quietly(name, failed):
            first, second = try_fork(), try_fork()
            if any(first[each] == second[each] for each in first):
                raise Fault("draws")
    except Fault as fault:
        return str(fault)
    return None


def import_quietly(name: str, failed: list[str]) -> bool:
    """Returns whether anything new was loaded."""
    if not libraries.library_of(name):
        raise Fault("unlisted")
    before = survey()
    warm_modules.mark()
    try:
        module = importlib.import_module(name)
    except Exception:
        raise Fault("import") from None
    added = warm_modules.since_mark()
    if is_user_file(module_file(module)):
        raise Fault("unlisted")
    if any(each in added for each in failed):
        raise Fault("dependency")
    threads_end(EXIT_SECONDS)
    gc.collect()
    for cause, which, subject in survey() - before:
        # Native code may start its threads again in a fork. The exercises show whether it does.
        is_native_thread = cause == "thread" and not isinstance(which, threading.Thread)
        if not (is_native_thread or os.path.basename(subject) in libraries.KEPT_OPEN):
            raise Fault(cause)
    return bool(added)


def try_fork() -> Json:
    """Returns what the fork drew."""
    reading, writing = os.pipe()
    pid = os.fork()
    if not pid:
        work(writing)
    os.close(writing)
    try:
        drawn = (
            os.read(reading, 1 << 16) if select.select([reading], [], [], WORK_SECONDS)[0] else b""
        )
        if not drawn:
            raise Fault("work")
        # The pipe closes as the fork ends.
        if not select.select([reading], [], [], EXIT_SECONDS)[0]:
            raise Fault("exit")
        return json.loads(drawn)
    finally:
        os.close(reading)
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)


def work(results: int) -> NoReturn:
    try:
        libraries.repair_after_fork()
        drawn = libraries.perform(libraries.DRAWS)
        libraries.perform(libraries.EXERCISES)
        os.write(results, json.dumps(drawn, default=repr).encode())
        finish()
    finally:
        os._exit(1)
