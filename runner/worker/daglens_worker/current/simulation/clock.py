"""Holds Dagster's clock at a pretend time. Python's own clock stays real."""

from __future__ import annotations

import contextlib

from daglens_worker.current.freshness import clock_at

_held = contextlib.ExitStack()


def set_to(time: float) -> None:
    _held.close()
    _held.enter_context(clock_at(time / 1000))
