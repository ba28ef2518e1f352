"""Leaves `multiprocessing` the start method that Dagster would: none, or its executor's."""

from __future__ import annotations

import contextlib
import multiprocessing
from typing import Generator

# What Dagster's default executor leaves in each step.
USUAL = "spawn"


def use(name: str | None = None) -> None:
    multiprocessing.set_start_method(name, force=True)


def is_settled() -> bool:
    """Choosing a method settles it, and so does the first use of Python's default."""
    return bool(multiprocessing.get_start_method(allow_none=True))


@contextlib.contextmanager
def as_in_a_step() -> Generator[None, None, None]:
    """For the import of a library that steps will share. joblib keeps the method that it finds."""
    if is_settled():
        yield
        return
    use(USUAL)
    try:
        yield
    finally:
        use(None)
