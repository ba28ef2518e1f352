"""Tells the runner where a process stands that has given its result and has not ended."""

from __future__ import annotations

import faulthandler
import signal
import sys
import threading
import traceback

from daglens_worker.channel import emit
from daglens_worker.errors import MACHINERY, describe_frames, places_in


def prepare() -> None:
    """The runner sends this signal if native code keeps `report` from running."""
    if sys.platform != "win32":
        faulthandler.register(signal.SIGWINCH, file=2, chain=True)


def report(step: str) -> None:
    """Python waits for every thread that is not a daemon."""
    frames = sys._current_frames()
    threads = [
        {
            "name": thread.name,
            "frames": describe_frames(places_in(traceback.extract_stack(frame)), MACHINERY),
        }
        for thread in threading.enumerate()
        if not thread.daemon and (frame := frames.get(thread.ident or 0))
    ]
    emit("stalled", step=step, threads=threads)
