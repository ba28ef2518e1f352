"""This process's line to the runner: one JSON message on each line, in both directions."""

from __future__ import annotations

import contextlib
import json
import os
import sys
import threading
from typing import Any, Dict, Generator

Json = Dict[str, Any]


class Channel:
    def __init__(self) -> None:
        self._descriptors: tuple[int, int] | None = None
        self._unread = bytearray()
        self._sending = threading.Lock()

    @property
    def is_open(self) -> bool:
        return self._descriptors is not None

    def open(self, requests: int, replies: int) -> None:
        self._descriptors = (requests, replies)

    def close(self) -> None:
        for descriptor in self._descriptors or ():
            os.close(descriptor)
        self.__init__()

    @contextlib.contextmanager
    def muted(self) -> Generator[None, None, None]:
        descriptors, self._descriptors = self._descriptors, None
        try:
            yield
        finally:
            self._descriptors = descriptors

    def receive(self) -> Json | None:
        """None once the runner has gone. Unbuffered, since a buffer's lock would cross a fork."""
        while b"\n" not in self._unread:
            chunk = os.read(self._descriptors[0], 1 << 16) if self._descriptors else b""
            if not chunk:
                return None
            self._unread += chunk
        line, _, self._unread = self._unread.partition(b"\n")
        return json.loads(line)

    def send(self, message: Json) -> None:
        """Sends nothing if the message cannot be written as JSON."""
        data = memoryview(json.dumps(message, default=str, allow_nan=False).encode() + b"\n")
        with self._sending:
            while data and self._descriptors:
                data = data[os.write(self._descriptors[1], data) :]


channel = Channel()


def take_standard_streams() -> None:
    """Moves the channel off descriptors 0 and 1, where the user's code could read or print."""
    channel.open(os.dup(0), os.dup(1))
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    streams: list[Any] = [sys.stdout, sys.stderr]
    for stream in streams:
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    if sys.platform != "win32":
        # A child must not speak for its parent, or keep the line open after the parent's death.
        os.register_at_fork(after_in_child=channel.close)


def emit(kind: str, **fields: Any) -> None:
    channel.send({"event": without_none(type=kind, **fields)})


def without_none(**fields: Any) -> Json:
    """The runner's schemas have optional fields, and no nulls."""
    return {name: value for name, value in fields.items() if value is not None}
