"""Sends one Celery task, and follows it to its end through lost workers and broker restarts.

Celery's own reply queue dies with its connection, and results with it. So each task gets a durable
one. It doubles as a mark that someone still waits, which is what a cancellation takes away.
"""

from __future__ import annotations

import contextlib
import time
import uuid
from dataclasses import dataclass, field
from typing import Any, Generator, Iterator, Mapping, Sequence, Union, cast

from daglens_remote.broker import REPLY_PREFIX, Blocked, Broker, Depth, Unreachable, messaging
from daglens_remote.errors import RemoteError

TICK_SECONDS = 1.0
MAX_SURVEY_SECONDS = 5.0
# A broker that has never answered is more likely misspelt than restarting.
FIRST_CONTACT_SECONDS = 120
# A task that kills its worker, or outlasts the broker's timeout, would be delivered for ever.
MAX_STARTS = 5
REPLY_PREFETCH = 100
# One search can miss a task that is on its way to a worker, or whose reply is on its way here.
MAX_MISSES = 3

ADVICE = {
    "NotRegistered": "The workers on that queue have no task of this name.",
    "TimeLimitExceeded": "It ran past its worker's time limit, which `broker_timeout` sets.",
}


@dataclass(frozen=True)
class Task:
    name: str
    queue: str
    args: Sequence[Any] = ()
    kwargs: Mapping[str, Any] | None = None
    priority: int | None = None
    # For a queue that does not exist yet.
    queue_arguments: dict[str, Any] | None = None
    # Whether it is sent again if it has started, and cannot be found after an outage.
    is_repeatable: bool = True
    id: str = field(default_factory=lambda: str(uuid.uuid4()))

    def __str__(self) -> str:
        return f"{self.name} on the queue {self.queue}"


@dataclass(frozen=True)
class Offline:
    address: str


@dataclass(frozen=True)
class Started:
    worker: str | None


@dataclass(frozen=True)
class Reported:
    report: dict[str, Any]


@dataclass(frozen=True)
class Finished:
    result: Any


# None comes after each quiet tick, so that a follower can do work of its own.
Update = Union[Depth, Offline, Started, Reported, Finished, None]


class Delivery:
    """Leaving the `with` block before the task has ended cancels it."""

    def __init__(
        self,
        broker: Broker,
        task: Task,
        backend: str | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        """`settings` are Celery's, for the result backend."""
        self.broker = broker
        self.task = task
        self.reply_queue = REPLY_PREFIX + task.id
        self.ended = False
        self._stored = (
            StoredState(backend, settings or {}) if backend and backend != "rpc://" else None
        )
        self._contacted = False
        self._sent = False
        self._is_blocked = False
        # After an outage, until the task is found: the searches in a row that have missed it.
        self._misses: int | None = None
        self._starts = 0
        self._place: Depth | Started | None = None

    def __enter__(self) -> Delivery:
        return self

    def __exit__(self, *_: object) -> None:
        if self._contacted:
            with contextlib.suppress(Unreachable, RemoteError), self.broker.connected():
                self.broker.stop_listening()
                self.broker.unmark(self.reply_queue)
                if not (self.ended or self._is_blocked):
                    # In this order, since a blocked broker takes no revocation.
                    self.broker.withdraw(self.task.queue, self.task.id)
                    self.broker.revoke(self.task.id)
        self.broker.close()

    def updates(self) -> Generator[Update, None, None]:
        """Ends with `Finished`, or raises `RemoteError`."""
        deadline = time.monotonic() + FIRST_CONTACT_SECONDS
        while not self.ended:
            try:
                with self.broker.connected():
                    self._ensure_sent()
                    yield from self._follow()
            except Blocked:
                # Each further try would leave one more copy for the broker to take in later.
                self._is_blocked = True
                raise RemoteError(
                    f"The broker at {self.broker.address} takes no messages. "
                    "RabbitMQ does that while it is short of memory or disk space."
                ) from None
            except Unreachable as error:
                if not self._contacted and time.monotonic() > deadline:
                    message = f"The broker at {self.broker.address} does not answer: {error}"
                    raise RemoteError(message) from None
                self._misses = 0
                yield Offline(self.broker.address)
                time.sleep(TICK_SECONDS)

    def note_start(self, worker: str | None) -> Started:
        self._starts += 1
        if self._starts > MAX_STARTS and not self.ended:
            raise RemoteError(
                f"{self.task} was started {MAX_STARTS} times and never finished. Either it kills "
                "its worker, or it takes longer than the broker's timeout for an acknowledgement."
            )
        self._place = Started(worker)
        return self._place

    def _ensure_sent(self) -> None:
        """With the mark gone, workers pass over the task and its replies go nowhere."""
        self._contacted = True
        if not (self._sent and self.broker.is_marked(self.reply_queue)):
            self._send()

    def _send(self) -> None:
        broker, task = self.broker, self.task
        self._sent, self._place, self._misses = False, None, None
        broker.mark(self.reply_queue)
        broker.ensure_queue(task.queue, task.queue_arguments)
        try:
            # Version 2 of Celery's message protocol.
            broker.publish(
                task.queue,
                [task.args, task.kwargs or {}, {}],
                headers={"lang": "py", "task": task.name, "id": task.id, "root_id": task.id},
                correlation_id=task.id,
                reply_to=self.reply_queue,
                priority=task.priority or 0,
            )
        except messaging.exceptions.EncodeError as error:
            raise RemoteError(f"The arguments of {task.name} are not JSON: {error}") from None
        self._sent = True

    def _follow(self) -> Iterator[Update]:
        self.broker.listen(self.reply_queue, REPLY_PREFETCH)
        yield self._place
        pause, next_survey = TICK_SECONDS / 2, 0.0
        while not self.ended:
            if time.monotonic() >= next_survey:
                yield from self._survey()
                pause = min(pause * 2, MAX_SURVEY_SECONDS)
                next_survey = time.monotonic() + pause
            state = self._next_state()
            yield self._read(state) if state else None

    def _survey(self) -> Iterator[Update]:
        self._ensure_sent()
        self.broker.mark(self.reply_queue)
        depth = self.broker.depth(self.task.queue)
        self._send_again_if_lost(depth)
        is_back_on_queue = depth.workers == 0 and depth.messages > 0
        if depth != self._place and (is_back_on_queue or not isinstance(self._place, Started)):
            self._place = depth
            yield depth

    def _send_again_if_lost(self, depth: Depth) -> None:
        """A broker can come back with the mark, but without the task or its last reply."""
        broker, task = self.broker, self.task
        if self._misses is None or (self._starts > 0 and not task.is_repeatable):
            return
        # The broker confirmed a task that never started. Only the few that did are searched for.
        if depth.messages > 0 and self._starts == 0:
            self._misses = 0
        elif broker.holds(task.queue, task.id) or broker.is_with_worker(task.id):
            self._misses = None
        else:
            self._misses += 1
            if self._misses == MAX_MISSES:
                self._send()

    def _next_state(self) -> dict[str, Any] | None:
        message = self.broker.receive(TICK_SECONDS / 4 if self._stored else TICK_SECONDS)
        if message is None:
            return self._stored.changed(self.task.id) if self._stored else None
        message.ack()
        return message.decode()

    def _read(self, state: dict[str, Any]) -> Update:
        status = state["status"]
        result: Any = state.get("result")
        details = object_or_empty(result)
        self.ended = status in ("SUCCESS", "FAILURE", "REVOKED")
        if status == "SUCCESS":
            return Finished(result)
        if status == "REVOKED":
            raise RemoteError(f"{self.task} was revoked.")
        if status == "FAILURE":
            cause = describe_failure(details, state.get("traceback"))
            raise RemoteError(f"{self.task} failed. {cause}")
        if status == "RETRY":
            self._starts, self._place = 0, None
            text = f"The task will be retried. {describe_failure(details)}"
            return Reported({"log": text, "level": "warning"})
        if status == "STARTED":
            return self.note_start(details.get("hostname"))
        return Reported(details)


class StoredState:
    """For workers that write to a result backend, such as Redis, instead of replying."""

    def __init__(self, url: str, settings: Mapping[str, Any]) -> None:
        import celery

        app: Any = celery.Celery(backend=url, set_as_current=False)
        app.conf.update({**settings, "result_backend": url})
        self._backend = app.backend
        self._last: object = None

    def changed(self, task_id: str) -> dict[str, Any] | None:
        state = self._backend.get_task_meta(task_id, cache=False)
        if isinstance(state["result"], BaseException):
            state["result"] = self._backend.prepare_exception(state["result"])
        seen, self._last = self._last, (state["status"], state["result"])
        return None if state["status"] == "PENDING" or seen == self._last else state


def object_or_empty(value: Any) -> dict[str, Any]:
    return cast("dict[str, Any]", value) if isinstance(value, dict) else {}


def describe_failure(error: dict[str, Any], traceback: str | None = None) -> str:
    kind = error.get("exc_type", "Error")
    headline = f"{kind}: {', '.join(map(str, error.get('exc_message', ())))}"
    return "\n".join(filter(None, [headline, ADVICE.get(kind), traceback]))
