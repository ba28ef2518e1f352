"""Where a definition is written, and its text."""

from __future__ import annotations

import inspect
import linecache
import re
from typing import Any

from daglens_worker.channel import Json
from daglens_worker.user_code import is_user_file

DEF = re.compile(r"\s*(?:async\s+)?def\s+(\w+)")


def span_of(definition: Any) -> Json | None:
    code = user_code_of(definition)
    if code is None:
        return None
    lines = linecache.getlines(code.co_filename)
    # A code object starts at its first decorator.
    for line in range(code.co_firstlineno - 1, len(lines)):
        if match := DEF.match(lines[line]):
            start, end = ({"line": line, "character": column} for column in match.span(1))
            return {"file": code.co_filename, "start": start, "end": end}
    return None


def queue_of(op: Any) -> str | None:
    """Where `daglens_remote.remote` sends the op's work."""
    return getattr(function_of(op), "daglens_queue", None)


def function_of(definition: Any) -> Any:
    return getattr(getattr(definition, "compute_fn", None), "decorated_fn", definition)


def user_code_of(definition: Any) -> Any:
    code = getattr(inspect.unwrap(function_of(definition)), "__code__", None)
    return code if code and is_user_file(code.co_filename) else None


def text_of(code: Any) -> str:
    """Not `inspect.getsource`, which questions every object in `sys.modules`."""
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    # Tokenizing stops at the function's end, so the cost is that of the function alone.
    return "".join(inspect.getblock(lines))
