"""The calls of `python/contract/remote.ts`. Celery's libraries load only when one is used."""

from __future__ import annotations

import contextlib
import importlib
import os
import sys
from typing import Any, Generator

from daglens_worker.channel import Json
from daglens_worker.errors import refuse
from daglens_worker.user_code import WORKER


def import_client() -> None:
    """The build puts a copy of `daglens_remote` beside the worker, so Celery is enough."""
    sys.path.append(WORKER)
    try:
        importlib.import_module("daglens_remote")
    except ModuleNotFoundError:
        raise refuse("celery-missing", python=sys.executable) from None
    finally:
        sys.path.remove(WORKER)


@contextlib.contextmanager
def celery_runs() -> Generator[Any, None, None]:
    import_client()
    from daglens_remote import RemoteError

    try:
        yield importlib.import_module("daglens_worker.remote.run_queue")
    except RemoteError as error:
        raise refuse("queue-failed", cause=str(error)) from None


def send_run(queue: str, run: Json) -> None:
    with celery_runs() as runs:
        runs.send_run(queue, run)


def follow_run(stop: bool) -> Json:
    with celery_runs() as runs:
        return runs.follow_run(stop)


def leave_run() -> None:
    with celery_runs() as runs:
        runs.leave_run()


def take_run(queue: str) -> Json:
    with celery_runs() as runs:
        return runs.take_run(queue)


def report_run(replyTo: str, status: str | None = None, result: Json | None = None) -> Json:
    with celery_runs() as runs:
        return runs.report_run(replyTo, status, result)


def variables(names: list[str]) -> dict[str, str]:
    return {name: os.environ[name] for name in names if os.environ.get(name)}


CALLS = {
    "variables": variables,
    "sendRun": send_run,
    "followRun": follow_run,
    "leaveRun": leave_run,
    "takeRun": take_run,
    "reportRun": report_run,
}
