"""What rewritten code calls. They stay for good, since a generator may outlive the watch."""

from __future__ import annotations

import builtins
import functools
import inspect
import itertools
import sys
import traceback
from types import FunctionType
from typing import Any, Callable

from daglens_worker.channel import Json
from daglens_worker.sharing import rewrite, swapping
from daglens_worker.sharing.callees import is_among, unlisted_call
from daglens_worker.sharing.leftovers import leftovers
from daglens_worker.sharing.watch import watch
from daglens_worker.user_code import is_a

# Watching this many takes about two seconds. A project of 5,000 assets makes a tenth of them.
MAX_CALLS = 1_000_000

STACK_READERS = (
    sys._getframe,
    inspect.currentframe,
    inspect.stack,
    traceback.walk_stack,
    traceback.extract_stack,
    traceback.format_stack,
)

_calls = itertools.count()


def install() -> None:
    setattr(builtins, rewrite.CALL, on_call)
    setattr(builtins, rewrite.DECORATOR, on_decorator)
    setattr(builtins, rewrite.FUNCTION, on_function)
    setattr(builtins, rewrite.ENTER, on_enter)


def on_call(callee: Any, /, *args: Any, **kwargs: Any) -> Any:
    if not callable(callee):
        return callee
    if watch.active:
        judge(callee, args, kwargs)
    return functools.partial(callee, *args, **kwargs)


def on_decorator(decorator: Any) -> Any:
    if watch.active and callable(decorator):
        judge(decorator, (), {})
    return decorator


def on_function(function: FunctionType) -> FunctionType:
    if watch.active:
        watch.functions.append(function)
        swapping.note_function(function)
    else:
        watch.restore(function)
    return function


def on_enter() -> None:
    if watch.active:
        watch.is_used = True
        swapping.note_run(sys._getframe(1).f_code)


def judge(callee: Any, args: tuple[Any, ...], kwargs: Json) -> None:
    watch.is_used = True
    try:
        if doubt := unlisted_call(callee, args, kwargs):
            watch.obstruct(*doubt)
        elif is_among(callee, STACK_READERS):
            swapping.note_lines_read()
        elif is_a(callee, FunctionType) and callee.__module__ == "logging.config":
            leftovers.logging_place = watch.place()
        elif next(_calls) > MAX_CALLS:
            watch.obstruct("long")
        elif (factory := kwargs.get("default_factory")) and unlisted_call(factory, (), {}):
            kwargs["default_factory"] = Factory(factory)
    except Exception as error:
        watch.obstruct("fault", type(error).__name__)


class Factory:
    """A field's `default_factory`, such as `uuid4`, is harmless until the import uses it."""

    def __init__(self, make: Callable[..., Any]) -> None:
        functools.update_wrapper(self, make, updated=())
        self.make = make

    def __call__(self, *args: Any) -> Any:
        return on_call(self.make, *args)()

    def __eq__(self, other: object) -> bool:
        return self.make == other

    def __hash__(self) -> int:
        return hash(self.make)

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial, (self.make,)


def watch_templates() -> None:
    """A Jinja template, as in defs.yaml, is the user's code too, and makes all its calls here."""
    context: Any = sys.modules["jinja2.runtime"].Context
    stock = context.call
    if hasattr(stock, "__wrapped__"):
        return

    @functools.wraps(stock)
    def call(self: Any, callee: Any, /, *args: Any, **kwargs: Any) -> Any:
        if watch.active:
            judge(callee, args, kwargs)
        return stock(self, callee, *args, **kwargs)

    context.call = call
