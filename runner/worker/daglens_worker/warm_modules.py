"""Tells the modules that were imported ahead of a fork from those that came after it.

This module's own place in `sys.modules` is the mark. A fork that listed all the names instead
would have to copy the page of each.
"""

from __future__ import annotations

import functools
import itertools
import operator
import sys

_this_module = sys.modules[__name__]


def mark() -> None:
    sys.modules.pop(__name__, None)
    sys.modules[__name__] = _this_module


def since_mark() -> list[str]:
    """Newest first."""
    # No Python code runs in this walk, so no other thread can import in the middle of it.
    is_newer = functools.partial(operator.ne, __name__)
    keys = list(itertools.takewhile(is_newer, reversed(sys.modules)))
    return [key for key in keys if type(key) is str]
