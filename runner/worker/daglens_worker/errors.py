"""Exceptions, in the shape of `common/model/python-error.ts`."""

from __future__ import annotations

import contextlib
import linecache
import os
import re
import sys
import traceback
from types import TracebackType
from typing import Any, Iterable, Tuple, cast

from daglens_worker.channel import Json
from daglens_worker.refusal_codes import RefusalCode
from daglens_worker.user_code import WORKER, is_user_file

# A file, a line, its function and its text.
Place = Tuple[str, int, str, str]

FRAME = re.compile(r'File "(?P<file>.*)", line (?P<line>\d+), in (?P<function>.*)\n(?P<code>.*)')
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
MAX_MESSAGE_LENGTH = 20_000
MAX_CAUSES = 10
COMPONENT_LOADER = os.path.join("dagster", "components", "core", "")
MACHINERY = (WORKER, "<frozen importlib")


class Refusal(Exception):
    """A request that cannot be honoured. `details` is a refusal of `python/contract/calls.ts`."""

    def __init__(self, **details: Any) -> None:
        super().__init__(details.get("code"))
        self.details = details


def refuse(
    code: RefusalCode,
    given: Iterable[str] = (),
    choices: Iterable[str] = (),
    **facts: str | list[str],
) -> Refusal:
    """The runner words it, and suggests the choice that is nearest to what was given."""
    return Refusal(kind="refused", code=code, facts=facts, given=list(given), choices=list(choices))


def unsupported_change(cause: str) -> Refusal:
    """Something in Dagster that the worker cannot do without is not as it was."""
    version = sys.modules["dagster"].__version__
    return Refusal(kind="dagster-changed", version=version, cause=cause)


def describe_exception(error: BaseException | None, hidden: tuple[str, ...] = MACHINERY) -> Json:
    """Frames are left out if their file begins with one of `hidden`."""
    chain: list[Json] = []
    while error is not None and len(chain) < MAX_CAUSES:
        places = places_in(traceback.extract_tb(error.__traceback__))
        name_component_file(places, error.__traceback__)
        message = message_of(error)
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno or 1, "<module>", error.text or ""))
            message = str(error.msg)
        chain.append(describe_link(type(error).__name__, message, places, hidden))
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return unwrap(chain)


def describe_error_info(info: Any) -> Json:
    """Reads Dagster's `SerializableErrorInfo`, which keeps a traceback as text."""
    chain: list[Json] = []
    while info is not None and len(chain) < MAX_CAUSES:
        found = [match for text in info.stack if (match := FRAME.search(text))]
        places = [(m["file"], int(m["line"]), m["function"], m["code"]) for m in found]
        name = info.cls_name or "Exception"
        message = re.sub(rf"^([\w.<>]+\.)?{re.escape(name)}(: |\n)", "", info.message)
        chain.append(describe_link(name, message, places, MACHINERY))
        info = info.cause or getattr(info, "context", None)
    return unwrap(chain)


def message_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return "<its message cannot be read>"


def places_in(stack: traceback.StackSummary) -> list[Place]:
    return [(each.filename, each.lineno or 1, each.name, each.line or "") for each in stack]


def name_component_file(places: list[Place], trace: TracebackType | None) -> None:
    """Adds the defs.yaml that Dagster was loading, since many of its errors do not name it."""
    for depth, (frame, _) in reversed(list(enumerate(traceback.walk_tb(trace)))):
        if COMPONENT_LOADER not in frame.f_code.co_filename:
            continue
        names = frame.f_locals
        declaration = names.get("component_decl") or names.get("self")
        with contextlib.suppress(Exception):
            tree: Any = names.get("source_tree") or cast(Any, declaration).source_tree
            position = tree.source_position_tree.position
            file, line = position.filename, position.start.line
            linecache.checkcache(file)
            places.insert(depth, (file, line, "", linecache.getline(file, line)))
            return


def describe_frames(places: list[Place], hidden: tuple[str, ...]) -> list[Json]:
    return [
        dict(file=file, line=line, function=function, code=code.strip(), user=is_user_file(file))
        for file, line, function, code in places
        if not file.startswith(hidden)
    ]


def describe_link(name: str, message: str, places: list[Place], hidden: tuple[str, ...]) -> Json:
    plain = COLOUR_CODE.sub("", message).strip()[:MAX_MESSAGE_LENGTH]
    return {"type": name, "message": plain, "frames": describe_frames(places, hidden)}


def unwrap(chain: list[Json]) -> Json:
    """Drops the exceptions in which Dagster wraps the user's."""
    while len(chain) > 1 and is_wrapper(chain[0]):
        chain = chain[1:]
    return {**chain[0], "causes": chain[1:]}


def is_wrapper(link: Json) -> bool:
    # This one passes through the user's `defs` function, and only draws the tree of components.
    if link["type"] == "ComponentTreeException":
        return True
    from_dagster = link["type"].startswith(("Dagster", "RetryRequested", "HookExecution"))
    return from_dagster and not any(frame["user"] for frame in link["frames"])
