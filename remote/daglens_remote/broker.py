"""One connection to RabbitMQ or Redis, and the few things that differ between the two."""

from __future__ import annotations

import contextlib
import importlib
import itertools
import os
import socket
import time
from collections import deque
from typing import Any, ClassVar, Generator, Iterator, Mapping, NamedTuple

import amqp
import kombu

# Kombu would import this on first use, which is in every step instead of once before them all.
import kombu.transport.pyamqp  # pyright: ignore[reportUnusedImport]
from kombu.pidbox import Mailbox

from daglens_remote.errors import RemoteError

messaging: Any = kombu
amqp_errors: Any = amqp.exceptions

REPLY_PREFIX = "daglens.reply."
# What a killed step leaves on the broker goes away after this long.
MARK_SECONDS = 24 * 60 * 60
CONNECT_SECONDS = 10
# A broker answers at once, so this much silence means that it is gone, or takes no messages.
SILENCE_SECONDS = 30
LOCK_SECONDS = 30
ANSWER_SECONDS = 2
# Waiting does not mend these. Redis's are known by name, since its client is optional.
REFUSALS = ("AccessRefused", "NotAllowed", "PreconditionFailed", "AuthenticationError")


class Unreachable(Exception):
    """The connection has failed, and a new one may succeed."""


class Blocked(Unreachable):
    """The broker is there, and takes no messages."""


class Depth(NamedTuple):
    messages: int
    # Redis does not know its consumers.
    workers: int | None


def broker_at(url: str | None, settings: Mapping[str, Any] | None = None) -> Broker:
    """Connects on first use. `settings` are Celery's. With no `url`, its variable names one."""
    url = url or os.environ.get("CELERY_BROKER_URL")
    if not url:
        raise RemoteError("No broker is named. Set CELERY_BROKER_URL, in the shell or in .env.")
    scheme = url.partition("://")[0]
    if scheme in ("amqp", "amqps", "pyamqp"):
        return Broker(url, settings or {})
    if scheme in ("redis", "rediss"):
        return RedisBroker(url, settings or {})
    raise RemoteError("The broker's URL must start with amqp://, amqps://, redis:// or rediss://.")


def workers_on(connection: Any) -> Any:
    mailbox: Any = Mailbox("celery", type="fanout", serializer="json", accept=["json"])
    return mailbox(connection)


class Broker:
    """RabbitMQ. Every method is for use inside `connected`."""

    # Without these, the client would wait on a silent broker for ever.
    WAITS: ClassVar[dict[str, int]] = {
        "read_timeout": SILENCE_SECONDS,
        "write_timeout": SILENCE_SECONDS,
    }

    def __init__(self, url: str, settings: Mapping[str, Any]) -> None:
        options: dict[str, Any] = {**self.WAITS, **(settings.get("broker_transport_options") or {})}
        try:
            self.connection: Any = messaging.Connection(
                url,
                ssl=settings.get("broker_use_ssl") or False,
                login_method=settings.get("broker_login_method"),
                connect_timeout=CONNECT_SECONDS,
                transport_options={**options, "confirm_publish": True},
            )
        except ValueError:
            # The cause may quote a part of the password.
            message = "The broker's URL is not valid. Percent-encode any / ? or # in its password."
            raise RemoteError(message) from None
        self.address: str = self.connection.host
        self._inbox: deque[Any] = deque()
        self._consumer: Any = None

    @contextlib.contextmanager
    def connected(self) -> Generator[None, None, None]:
        connection = self.connection
        failures = (OSError, messaging.exceptions.OperationalError, *connection.connection_errors)
        try:
            connection.ensure_connection(max_retries=0, reraise_as_library_errors=False)
            yield
        except (*failures, *connection.channel_errors) as error:
            self.drop()
            if type(error).__name__ in REFUSALS:
                raise RemoteError(f"The broker at {self.address} refused: {error}") from None
            raise Unreachable(str(error)) from None
        except (RemoteError, GeneratorExit):
            raise
        except BaseException:
            # A signal's handler may have raised this in the middle of a message.
            self.drop()
            raise

    def drop(self) -> None:
        """Forgets the connection without a word."""
        self.connection.collect()
        self.connection = self.connection.clone()
        self._inbox.clear()
        self._consumer = None

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self.connection.release()
        self.drop()

    def publish(self, queue: str, body: Any, **properties: Any) -> None:
        producer = messaging.Producer(self._channel)
        try:
            producer.publish(
                body, routing_key=queue, serializer="json", delivery_mode=2, **properties
            )
        except socket.timeout:
            raise Blocked from None

    def listen(self, queue: str, prefetch: int) -> None:
        source = messaging.Queue(queue, no_declare=True)
        channel = self.connection.channel()
        self._consumer = messaging.Consumer(
            channel, [source], accept=["json"], on_message=self._inbox.append
        )
        self._consumer.qos(prefetch_count=prefetch)
        self._consumer.consume()

    def stop_listening(self) -> None:
        if self._consumer:
            self._consumer.cancel()

    def receive(self, seconds: float) -> Any:
        """The next message since `listen`, if one comes in time. It must be acknowledged."""
        if not self._inbox:
            with contextlib.suppress(socket.timeout):
                self.connection.drain_events(timeout=seconds)
        return self._inbox.popleft() if self._inbox else None

    def revoke(self, task_id: str) -> None:
        """Only the workers that are up hear this."""
        workers_on(self.connection).abcast("revoke", {"task_id": task_id, "terminate": True})

    def is_with_worker(self, task_id: str) -> bool:
        """Whether any worker says that it runs the task, or has taken it to run next."""
        question = {"ids": [task_id]}
        # On our own connection, reports would prolong the wait, and kombu would hide a failure.
        with self.connection.clone() as own:
            own.ensure_connection(max_retries=0, reraise_as_library_errors=False)
            answers = workers_on(own).multi_call("query_task", question, timeout=ANSWER_SECONDS)
        return any(task_id in tasks for answer in answers for tasks in answer.values())

    def ensure_queue(self, queue: str, arguments: dict[str, Any] | None = None) -> None:
        """A queue that exists is left as its workers declared it."""
        if self._find(queue) is None:
            self._channel.queue_declare(queue, durable=True, auto_delete=False, arguments=arguments)

    def depth(self, queue: str) -> Depth:
        found = self._find(queue)
        return Depth(found.message_count, found.consumer_count) if found else Depth(0, 0)

    def mark(self, name: str) -> None:
        """A mark outlasts a restart of the broker. It can also serve as a queue."""
        self.ensure_queue(name, {"x-expires": MARK_SECONDS * 1000})

    def is_marked(self, name: str) -> bool:
        return self._find(name) is not None

    def unmark(self, name: str) -> None:
        self._channel.queue_delete(name)

    def holds(self, queue: str, task_id: str) -> bool:
        with self._browse(queue) as messages:
            return any(message.properties.get("correlation_id") == task_id for message in messages)

    def withdraw(self, queue: str, task_id: str) -> None:
        """Takes a task off its queue."""
        with self._browse(queue) as messages:
            for message in messages:
                is_ours = message.properties.get("correlation_id") == task_id
                # Taking other canceled tasks too keeps a mass cancellation from being quadratic.
                if is_ours or self.is_abandoned(message.properties.get("reply_to")):
                    message.channel.basic_ack(message.delivery_tag)
                if is_ours:
                    return

    def is_abandoned(self, reply_to: str | None) -> bool:
        """Whether a task is one of ours, and nobody waits for it any more."""
        return bool(reply_to and reply_to.startswith(REPLY_PREFIX) and not self.is_marked(reply_to))

    @property
    def _channel(self) -> Any:
        return self.connection.default_channel

    def _find(self, queue: str) -> Any:
        try:
            return self._channel.queue_declare(queue, passive=True)
        except amqp_errors.ChannelError as error:
            if str(error.reply_code) != "404":
                raise
            return None

    @contextlib.contextmanager
    def _browse(self, queue: str) -> Generator[Iterator[Any], None, None]:
        """RabbitMQ puts each message that is not acknowledged back in its place."""
        with self._lock(f"daglens.lock.{queue}"), self.connection.channel() as channel:
            fetched = (channel.basic_get(queue) for _ in range(self.depth(queue).messages))
            yield itertools.takewhile(lambda message: message is not None, fetched)

    @contextlib.contextmanager
    def _lock(self, name: str) -> Generator[None, None, None]:
        """Two searches at once would hide messages from each other."""
        deadline = time.monotonic() + LOCK_SECONDS
        while True:
            try:
                self._channel.queue_declare(name, exclusive=True)
                break
            except amqp_errors.ResourceLocked:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.05)
        yield
        self._channel.queue_delete(name)


class RedisBroker(Broker):
    """A queue is a list, which exists only while it holds something."""

    WAITS: ClassVar[dict[str, int]] = {
        "socket_connect_timeout": CONNECT_SECONDS,
        "socket_timeout": SILENCE_SECONDS,
    }

    def ensure_queue(self, queue: str, arguments: dict[str, Any] | None = None) -> None:
        pass

    def depth(self, queue: str) -> Depth:
        return Depth(sum(map(self._redis.llen, self._lists(queue))), None)

    def mark(self, name: str) -> None:
        self._redis.set(self._key(f"{name}.mark"), 1, ex=MARK_SECONDS)

    def is_marked(self, name: str) -> bool:
        return self._redis.get(self._key(f"{name}.mark")) is not None

    def unmark(self, name: str) -> None:
        self._redis.delete(self._key(f"{name}.mark"), self._key(name))

    def holds(self, queue: str, task_id: str) -> bool:
        return bool(self._copies(queue, task_id))

    def withdraw(self, queue: str, task_id: str) -> None:
        for key, message in self._copies(queue, task_id):
            self._redis.lrem(key, 1, message)

    @property
    def _redis(self) -> Any:
        """Kombu's own client gives `global_keyprefix` to only some commands."""
        client: Any = importlib.import_module("redis").Redis
        return client(connection_pool=self._channel.pool)

    def _key(self, name: str) -> str:
        return self._channel.global_keyprefix + name

    def _lists(self, queue: str) -> list[str]:
        """There is one for each priority."""
        channel = self._channel
        return [self._key(channel._q_for_pri(queue, step)) for step in channel.priority_steps]

    def _copies(self, queue: str, task_id: str) -> list[tuple[str, bytes]]:
        listed = (
            (key, each) for key in self._lists(queue) for each in self._redis.lrange(key, 0, -1)
        )
        return [(key, message) for key, message in listed if task_id.encode() in message]
