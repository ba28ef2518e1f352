"""Carries whole runs over a Celery queue. A process serves one run, at one of the two ends."""

from __future__ import annotations

import contextlib
import functools
import math
import socket
import time
from typing import Any, Iterator, NamedTuple

from daglens_remote import RemoteError
from daglens_remote.broker import Broker, Unreachable, broker_at
from daglens_remote.delivery import TICK_SECONDS, Delivery, Finished, Reported, Task, Update
from daglens_remote.watching import wait_of

from daglens_worker.channel import Json, present
from daglens_worker.errors import refuse
from daglens_worker.shared.config import plain_json
from daglens_worker.shared.loaded import planned

TASK = "daglens.run"
TAKE_SECONDS = 2
# A broker may come back without the launcher's mark, which the launcher then puts back.
MARK_GRACE_SECONDS = 15


class Sent(NamedTuple):
    delivery: Delivery
    updates: Iterator[Update]


_sent: list[Sent] = []
_offline_at = -math.inf


def send_run(queue: str, run: Json) -> None:
    """Checks the broker's URL. The run leaves with the first `follow_run`."""
    if plain_json(planned().config) != planned().config:
        raise refuse(
            "Config goes on a queue as JSON, which has no infinity and only text for keys."
        )
    # A run's worker cannot be asked for it, and the launcher notices if one falls silent.
    task = Task(TASK, queue, kwargs=run, is_repeatable=False, id=run["id"])
    delivery = Delivery(broker_at(None), task)
    _sent.append(Sent(delivery, delivery.updates()))


def follow_run(stop: bool) -> Json:
    """The next news, or none after a tick. `stop` asks the worker to cancel the run."""
    delivery, updates = _sent[0]
    update = next(updates)
    if isinstance(update, Finished):
        return {"ending": update.result}
    wait = wait_of(update, delivery.task.queue)
    if stop:
        with contextlib.suppress(Unreachable), shared_broker().connected():
            shared_broker().mark(stop_mark(delivery.reply_queue))
    return present(wait=wait, report=update.report if isinstance(update, Reported) else None)


def leave_run() -> None:
    """A run that has not ended is taken off the queue, or its worker finds it abandoned."""
    _sent.pop().delivery.__exit__()


def take_run(queue: str) -> Json:
    """A run is acknowledged as it is taken, since it may outlast any broker's timeout."""
    broker = shared_broker()
    try:
        with broker.connected():
            broker.ensure_queue(queue)
            broker.listen(queue, prefetch=1)
            message = broker.receive(TAKE_SECONDS)
            if message is None:
                return {}
            if message.headers.get("task") != TASK:
                raise RemoteError(f"The queue {queue} holds other tasks. Give runs their own.")
            reply_to = message.properties["reply_to"]
            wanted = not broker.is_abandoned(reply_to)
            message.ack()
            return {"taken": {"run": message.decode()[1], "replyTo": reply_to}} if wanted else {}
    except Unreachable:
        time.sleep(TICK_SECONDS)
        return {"offline": broker.address}
    finally:
        # A consumer that stayed would be handed a run that this worker may have no room for.
        broker.close()


def report_run(replyTo: str, status: str | None = None, result: Any = None) -> Json:
    """Replies as a Celery worker would, if there is a `status`. Says whether to stop the run."""
    global _offline_at
    broker = shared_broker()
    try:
        with broker.connected():
            if broker.is_abandoned(replyTo):
                is_for_good = time.monotonic() - _offline_at > MARK_GRACE_SECONDS
                return {"sent": is_for_good, "stop": is_for_good}
            if status:
                result = {"hostname": socket.gethostname()} if status == "STARTED" else result
                broker.publish(replyTo, {"status": status, "result": result})
            stop = broker.is_marked(stop_mark(replyTo))
            if status == "SUCCESS":
                broker.unmark(stop_mark(replyTo))
            return {"sent": True, "stop": stop}
    except Unreachable:
        _offline_at = time.monotonic()
        return {"sent": False, "stop": False}


def stop_mark(reply_queue: str) -> str:
    return f"{reply_queue}.stop"


@functools.lru_cache(maxsize=None)
def shared_broker() -> Broker:
    return broker_at(None)
