"""Tells the modules that were imported ahead of a fork from those that came after it.

This module's own place in `sys.modules` is the mark. A fork that listed all the names instead
would have to copy the page of each.
"""

from __future__ import annotations

import itertools
import sys


def mark() -> None:
    sys.modules[__name__] = sys.modules.pop(__name__)


def since_mark() -> list[str]:
    """Newest first."""
    return list(itertools.takewhile(__name__.__ne__, reversed(sys.modules)))
