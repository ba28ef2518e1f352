"""Carries whole runs over a Celery queue. A process serves one run, at one of the two ends."""

from __future__ import annotations

import contextlib
import functools
import json
import socket
import time
from typing import Any, Iterator, NamedTuple

from daglens_remote import RemoteError
from daglens_remote.broker import Broker, Unreachable, broker_at
from daglens_remote.delivery import TICK_SECONDS, Delivery, Finished, Reported, Task, Update
from daglens_remote.watching import wait_of

from daglens_worker.channel import Json, without_none
from daglens_worker.errors import refuse
from daglens_worker.shared.config import exact_json
from daglens_worker.shared.loaded import planned

TASK = "daglens.run"
TAKE_SECONDS = 2
# A broker may come back without the launcher's mark, even between two reports. The launcher then
# puts it back.
MARK_GRACE_SECONDS = 15


class Sent(NamedTuple):
    delivery: Delivery
    updates: Iterator[Update]


_sent: list[Sent] = []
# When the launcher's mark was last seen, or could not be looked for.
_awaited_at = 0.0


def send_run(queue: str, run: Json) -> None:
    """Checks the broker's URL. The run leaves with the first `follow_run`."""
    config = planned().config
    if json.loads(json.dumps(config, default=str)) != config:
        raise refuse("config-not-json")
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
        ask_to_stop(delivery)
    return without_none(wait=wait, report=update.report if isinstance(update, Reported) else None)


def leave_run() -> None:
    """A run that has not ended is taken off the queue, or stopped if a worker has it."""
    with _sent.pop().delivery as delivery:
        if not delivery.ended:
            ask_to_stop(delivery)


def ask_to_stop(delivery: Delivery) -> None:
    with contextlib.suppress(Unreachable), shared_broker().connected():
        shared_broker().mark(stop_mark(delivery.reply_queue))


def take_run(queue: str) -> Json:
    """A run is acknowledged as it is taken, since it may outlast any broker's timeout."""
    global _awaited_at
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
            if wanted:
                # From here on the launcher notices silence. Without it, a crash would lose the run.
                started = {"status": "STARTED", "result": {"hostname": socket.gethostname()}}
                broker.publish(reply_to, started)
                _awaited_at = time.monotonic()
            message.ack()
            taken = {"run": exact_json(message.decode()[1]), "replyTo": reply_to}
            return {"taken": taken} if wanted else {}
    except Unreachable:
        time.sleep(TICK_SECONDS)
        return {"offline": broker.address}
    finally:
        # A consumer that stayed would be handed a run that this worker may have no room for.
        broker.close()


def report_run(replyTo: str, status: str | None = None, result: Any = None) -> Json:
    """Replies as a Celery worker would, if there is a `status`. Says whether to stop the run."""
    global _awaited_at
    broker = shared_broker()
    try:
        with broker.connected():
            stop = broker.is_marked(stop_mark(replyTo))
            if broker.is_abandoned(replyTo):
                is_for_good = stop or time.monotonic() - _awaited_at > MARK_GRACE_SECONDS
                return {"sent": is_for_good, "stop": is_for_good}
            _awaited_at = time.monotonic()
            if status:
                broker.publish(replyTo, {"status": status, "result": result})
            if status == "SUCCESS":
                broker.unmark(stop_mark(replyTo))
            return {"sent": True, "stop": stop}
    except Unreachable:
        _awaited_at = time.monotonic()
        return {"sent": False, "stop": False}


def stop_mark(reply_queue: str) -> str:
    return f"{reply_queue}.stop"


@functools.lru_cache(maxsize=None)
def shared_broker() -> Broker:
    return broker_at(None)
