"""The calls of `python/contract/remote.ts`. Celery's libraries load only when one is used."""

from __future__ import annotations

import importlib
import os
import sys
from typing import Any, Callable

from daglens_worker.errors import refuse
from daglens_worker.user_code import WORKER


def import_client() -> None:
    """The build puts a copy of `daglens_remote` beside the worker, so Celery is enough."""
    sys.path.append(WORKER)
    try:
        importlib.import_module("daglens_remote")
    except ModuleNotFoundError:
        raise refuse(f"Queues need Celery. Install it for {sys.executable}.") from None
    finally:
        sys.path.remove(WORKER)


def queue_call(name: str) -> Callable[..., Any]:
    def call(**params: Any) -> Any:
        import_client()
        from daglens_remote import RemoteError

        from daglens_worker.remote import run_queue

        try:
            return getattr(run_queue, name)(**params)
        except RemoteError as error:
            raise refuse(str(error)) from None

    return call


def variables(names: list[str]) -> dict[str, str]:
    return {name: os.environ[name] for name in names if os.environ.get(name)}


CALLS = {
    "variables": variables,
    "sendRun": queue_call("send_run"),
    "followRun": queue_call("follow_run"),
    "leaveRun": queue_call("leave_run"),
    "takeRun": queue_call("take_run"),
    "reportRun": queue_call("report_run"),
}
