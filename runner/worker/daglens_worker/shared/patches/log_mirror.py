"""Passes captured compute logs on to the runner from a thread.

Dagster starts `tail` and a watcher for each stream, and kills them when the step ends. A short step
is over before they have copied anything.
"""

from __future__ import annotations

import contextlib
import os
import threading
from typing import Any, BinaryIO, Generator

from daglens_worker.shared.patching import Function, Patch, in_core

POLL_SECONDS = 0.02
CHUNK_BYTES = 1 << 16

TAIL = Function(in_core("execution.compute_logs"), "tail_to_stream", "path, stream")

PATCH = Patch("log mirror", needed=False, targets=[TAIL], at_start=lambda: TAIL.replace(mirror))


@contextlib.contextmanager
def mirror(path: str, stream: Any) -> Generator[tuple[None, None], None, None]:
    """Yields the ids of Dagster's two processes, of which there are none."""
    try:
        descriptor = os.dup(stream.fileno())
    except (AttributeError, OSError, ValueError):
        # Dagster captures nothing from a stream that is not a file.
        yield None, None
        return
    ended = threading.Event()
    with open(descriptor, "wb") as destination, open(path, "rb", buffering=0) as log:
        # An earlier attempt may have written to the same file.
        log.seek(0, os.SEEK_END)
        copier = threading.Thread(
            target=copy_until, args=(ended, log, destination), name="daglens-mirror", daemon=True
        )
        copier.start()
        try:
            yield None, None
        finally:
            ended.set()
            copier.join()


def copy_until(ended: threading.Event, log: BinaryIO, destination: BinaryIO) -> None:
    is_last = False
    with contextlib.suppress(BrokenPipeError):
        while not is_last:
            is_last = ended.wait(POLL_SECONDS)
            while chunk := log.read(CHUNK_BYTES):
                destination.write(chunk)
                destination.flush()
