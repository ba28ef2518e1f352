"""Compares two compilations of a module, to find whether only the bodies of functions differ."""

from __future__ import annotations

import dis
import inspect
from types import CellType, CodeType, FunctionType
from typing import Container


def match(
    old: CodeType, new: CodeType, fixed: Container[int]
) -> list[tuple[CodeType, CodeType]] | None:
    """Each old code object with its successor. None if one of the `fixed` ids has changed."""
    if outside_of(old) != outside_of(new):
        return None
    if id(old) not in fixed:
        return [(old, new)]
    if not has_same_body(old, new):
        return None
    pairs = [(old, new)]
    for was, now in zip(parts_of(old), parts_of(new)):
        inner = match(was, now, fixed)
        if inner is None:
            return None
        pairs += inner
    return pairs


def outside_of(code: CodeType) -> object:
    """All that making a function, or asking for its signature, can learn."""
    counts = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount
    starred = bool(code.co_flags & inspect.CO_VARARGS) + bool(
        code.co_flags & inspect.CO_VARKEYWORDS
    )
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + starred]
    kind = code.co_flags & ~inspect.CO_NOFREE
    return code.co_name, counts, parameters, kind, code.co_freevars, docstring_of(code)


def docstring_of(code: CodeType) -> str | None:
    return FunctionType(code, {}, closure=tuple(CellType() for _ in code.co_freevars)).__doc__


def has_same_body(old: CodeType, new: CodeType) -> bool:
    if "__firstlineno__" in old.co_names:
        return without_first_line(old) == without_first_line(new)
    return body_of(old) == body_of(new)


def body_of(code: CodeType) -> object:
    names = code.co_names, code.co_varnames, code.co_cellvars
    handlers = getattr(code, "co_exceptiontable", None)
    return code.co_code, names, handlers, list(map(describe_constant, code.co_consts))


def without_first_line(class_body: CodeType) -> object:
    """From Python 3.13, a class body begins by storing the number of its line."""
    steps = [
        (each.opname, describe_constant(each.argval)) for each in dis.get_instructions(class_body)
    ]
    stored = steps.index(("STORE_NAME", repr("__firstlineno__")))
    return steps[: stored - 1], steps[stored:]


def describe_constant(value: object) -> str:
    """By its text, since 1, 1.0 and True are equal."""
    return "code" if isinstance(value, CodeType) else repr(value)


def parts_of(code: CodeType) -> list[CodeType]:
    return [each for each in code.co_consts if isinstance(each, CodeType)]
