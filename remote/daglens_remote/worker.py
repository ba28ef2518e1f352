"""For the repository that holds a task. It needs Celery, and no Dagster."""

from __future__ import annotations

import contextlib
import signal
import sys
import time
from typing import Any, ClassVar, Generator

import celery
from celery.backends import rpc
from celery.exceptions import Ignore, OperationalError, SoftTimeLimitExceeded
from celery.states import READY_STATES

from daglens_remote.broker import Unreachable, broker_at
from daglens_remote.errors import RemoteError

RABBITMQ_CONSUMER_TIMEOUT = 30 * 60
# A loop may report on every turn, and each report is a trip to the broker.
MIN_PROGRESS_SECONDS = 0.2

# Celery has no type annotations.
_celery: Any = celery
_rpc: Any = rpc


def create_app(
    name: str,
    *,
    broker: str | None = None,
    broker_timeout: float = RABBITMQ_CONSUMER_TIMEOUT,
    **settings: Any,
) -> celery.Celery:
    """A Celery app that loses no task when a worker is killed or the broker restarts.

    Args:
        broker: The broker's URL. `CELERY_BROKER_URL` overrides it, as always in Celery.
        broker_timeout: The seconds that the broker waits for a task to end before delivering it
            again. Tasks are stopped a little earlier. On RabbitMQ, match its `consumer_timeout`.
        settings: Any of Celery's settings, which override these defaults.
    """
    app = _celery.Celery(name, broker=broker, backend=f"{__name__}:Replies", task_cls=AwaitedTask)
    defaults = {
        "task_acks_late": True,
        "task_reject_on_worker_lost": True,
        "worker_prefetch_multiplier": 1,
        "task_track_started": True,
        "task_soft_time_limit": broker_timeout * 0.9,
        "task_time_limit": broker_timeout * 0.95,
        "result_persistent": True,
        "accept_content": ["json"],
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "broker_transport_options": {"confirm_publish": True, "visibility_timeout": broker_timeout},
        "worker_cancel_long_running_tasks_on_connection_loss": False,
    }
    app.conf.update({**defaults, **settings})
    return app


def progress(fraction: float | None = None, message: str | None = None) -> None:
    """Shows how far the current task is, from 0 to 1, and what it is doing."""
    request = _celery.current_task.request if _celery.current_task else None
    at, said = getattr(request, "last_progress", (0.0, None))
    if request and (message != said or fraction == 1 or time.time() - at > MIN_PROGRESS_SECONDS):
        request.last_progress = (time.time(), message)
        report(fraction=fraction, message=message)


def log(text: str, level: str = "info") -> None:
    """Adds a line to the log of the step that waits for the current task."""
    report(log=text, level=level)


def metadata(**entries: Any) -> None:
    """Shows JSON values in the run at once. They also become the metadata of the step's output."""
    report(metadata=entries)


def report(**fields: Any) -> None:
    """Does nothing where a task is called as a plain function, as in its own tests."""
    task = _celery.current_task
    if task and not task.request.called_directly:
        task.update_state(state="PROGRESS", meta=fields)


class Replies(_rpc.RPCBackend):
    """`rpc://`, but a task never fails because the broker is away: its result waits."""

    retry_policy: ClassVar[dict[str, int]] = {"max_retries": 1, "interval_start": 0}

    def store_result(self, task_id: str, result: Any, state: str, *args: Any, **kwargs: Any) -> Any:
        stock = _rpc.RPCBackend.store_result
        while True:
            try:
                with signals_held():
                    return stock(self, task_id, result, state, *args, **kwargs)
            except OperationalError:
                if state not in READY_STATES:
                    return result
                time.sleep(1)


@contextlib.contextmanager
def signals_held() -> Generator[None, None, None]:
    """Terminating a task and its time limit both raise from a signal's handler.

    If that cuts the broker's confirmation in two, the next reply hangs, and the process with it.
    """
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM, signal.SIGUSR1})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class AwaitedTask(_celery.Task):
    """Does not start a task that was canceled while this worker was not there to hear of it."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        task: Any = self
        if task.request.called_directly:
            return _celery.Task.__call__(self, *args, **kwargs)
        if is_abandoned(task):
            raise Ignore
        try:
            return task.run(*args, **kwargs)
        except SoftTimeLimitExceeded as error:
            raise RemoteError(
                "The task was stopped at its time limit. By default that is just short of the "
                "broker's timeout, after which it would be delivered again and again. Raise "
                "`broker_timeout` in create_app, and on RabbitMQ `consumer_timeout` with it."
            ) from error


def is_abandoned(task: Any) -> bool:
    settings = task.app.conf
    broker = broker_at(settings.broker_url, settings)
    try:
        with broker.connected():
            return broker.is_abandoned(task.request.reply_to)
    except Unreachable:
        return False
    finally:
        broker.close()
