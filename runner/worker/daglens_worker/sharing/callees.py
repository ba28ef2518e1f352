"""Names what a call would run, and looks that up in `harmless.txt`."""

from __future__ import annotations

import collections
import functools
import inspect
import itertools
import os
import re
import types
from typing import Any, Iterator, Tuple

from daglens_worker.channel import Json
from daglens_worker.sharing.watch import watch
from daglens_worker.user_code import is_a

# A module, and a qualified name in it.
Name = Tuple[str, str]

# These only keep or inspect a function that they are given. `object` ends the user's own classes.
BUILT_IN_KEEPERS = """
    callable dict dict.get dict.setdefault dict.update getattr hasattr isinstance list.append object
    setattr"""
KEEPERS = {
    *(("builtins", name) for name in BUILT_IN_KEEPERS.split()),
    *(
        ("functools", name)
        for name in ("partial", "wraps", "cache", "lru_cache.<locals>.decorating_function")
    ),
}
# SQLAlchemy calls these for each row that it writes.
COLUMN_DEFAULTS = ("default", "insert_default", "onupdate")
# These call even a class that they are given.
CALLERS = (map, filter, itertools.starmap, collections.defaultdict)
FUNCTION_KINDS = {
    "function",
    "_lru_cache_wrapper",
    "cython_function_or_method",
    "_ArrayFunctionDispatcher",
}
SLOT_KINDS = (types.MethodDescriptorType, types.WrapperDescriptorType, types.MethodWrapperType)
# Text that does not begin with a year, such as "now" or "10:30", is relative to the clock.
DATE_PARSERS = {"Timestamp", "date_range", "to_datetime", "datetime64", "parse"}
YEAR, WHOLE_DATE = re.compile(r"\d{4}"), re.compile(r"\d{4}\D?\d\d\D?\d\d")
UNSAFE_YAML_LOADERS = {"Loader", "UnsafeLoader", "CLoader", "CUnsafeLoader"}


def unlisted_call(callee: Any, args: tuple[Any, ...], kwargs: Json) -> tuple[str, str] | None:
    """An obstacle's cause and subject, if anything in this call is not known to be harmless."""
    kind = kind_of(callee)
    if kind is types.MethodType:
        return unlisted_call(callee.__func__, args, kwargs)
    if kind is functools.partial:
        return unlisted_call(callee.func, (*callee.args, *args), {**callee.keywords, **kwargs})
    if kind is types.FunctionType and id(callee.__code__) in watch.twins:
        return None
    names = [name for name in names_of(callee) if name[0] not in watch.modules]
    for name in names:
        if not is_listed(name) or spoils(name, args, kwargs):
            return "call", display(name)
    if KEEPERS.issuperset(names):
        return None
    # A function that is handed to unwatched code may be called there.
    is_sqlalchemy = names[0][0].startswith("sqlalchemy.")
    kept = COLUMN_DEFAULTS if is_sqlalchemy else ("default_factory",)
    given = (*args, *(value for key, value in kwargs.items() if key not in kept))
    for value in filter(callable, given):
        may_be_called = not is_type(value) or is_among(callee, CALLERS)
        if may_be_called and (doubt := unlisted_call(value, (), {})):
            return "handed", doubt[1]
    return None


def names_of(callee: Any) -> Iterator[Name]:
    kind = kind_of(callee)
    if is_a(callee, type):
        if callee.__module__ not in watch.modules:
            yield callee.__module__, callee.__qualname__
        else:
            for base in callee.__bases__:
                yield from names_of(base)
    elif kind.__name__ in FUNCTION_KINDS:
        yield str(callee.__module__), callee.__qualname__
    elif kind in SLOT_KINDS:
        yield method_of(callee.__objclass__, callee.__name__)
    elif is_a(callee, types.BuiltinFunctionType):
        yield native_name(callee)
    elif kind.__name__.endswith("GenericAlias"):
        yield from names_of(callee.__origin__)
    else:
        yield from names_of(inspect.getattr_static(kind, "__call__"))


def native_name(function: Any) -> Name:
    """A native method is named after the class that defines it, whichever inherits it."""
    owner, name = function.__self__, function.__name__
    kind = kind_of(owner)
    if owner is not None and kind is not types.ModuleType:
        for each in (*(owner.__mro__ if is_a(owner, type) else ()), *kind.__mro__):
            if name in vars(each) and each.__module__ not in watch.modules:
                return method_of(each, name)
    return function.__module__ or "builtins", function.__qualname__


def method_of(owner: type, name: str) -> Name:
    return owner.__module__, f"{owner.__qualname__}.{name}"


def kind_of(value: object) -> type:
    return type(value)


def is_type(value: object) -> bool:
    return is_a(value, type) or type(value).__name__.endswith("GenericAlias")


def is_among(callee: object, others: tuple[object, ...]) -> bool:
    return any(callee is other for other in others)


def spoils(name: Name, args: tuple[Any, ...], kwargs: Json) -> bool:
    """Whether these are arguments with which a listed function is not harmless."""
    package, function = name[0].partition(".")[0], name[1]
    if function in DATE_PARSERS and package in ("pandas", "numpy", "pendulum", "dateutil"):
        dates = (
            *args[:2],
            *map(kwargs.get, ("start", "end", "arg", "ts_input", "text", "timestr")),
        )
        # dateutil takes from the clock whatever a text leaves out.
        least = WHOLE_DATE if package == "dateutil" else YEAR
        return not (args or kwargs) or not all(is_fixed_date(date, least) for date in dates)
    if package == "yaml":
        loaders = filter(is_type, (*args, *kwargs.values()))
        return any(loader.__name__ in UNSAFE_YAML_LOADERS for loader in loaders)
    if (package, function) == ("loguru", "Logger.add"):
        # A file's name and rotation may depend on the clock.
        return isinstance(args[0] if args else kwargs.get("sink"), (str, os.PathLike))
    return False


def is_fixed_date(value: object, least: re.Pattern[str]) -> bool:
    if isinstance(value, str):
        return bool(least.match(value))
    return not hasattr(value, "__iter__")


def display(name: Name) -> str:
    package = name[0].partition(".")[0].lstrip("_")
    prefix = {"builtins": "", "posix": "os.", "nt": "os.", "genericpath": "os.path."}.get(
        package, f"{package}."
    )
    return prefix + name[1]


@functools.lru_cache(maxsize=None)
def is_listed(name: Name) -> bool:
    text = re.sub(r"\.__(init|new)__$", "", ":".join(name))
    return text in EXACT or (matches(text, ALLOWED) and not matches(text, EXCEPTED))


def read_list() -> list[str]:
    """Each entry as `module:name`."""
    with open(os.path.join(os.path.dirname(__file__), "harmless.txt"), encoding="utf-8") as file:
        text = re.sub(r"#.*", "", file.read())
    rules = re.findall(r"^(\S[^:]*):((?:.|\n )*)", text, re.MULTILINE)
    return [
        f"{module}:{name}"
        for modules, names in rules
        for module in modules.split()
        for name in names.split()
    ]


def matches(text: str, entries: list[str]) -> bool:
    """Few entries begin as the text does, and compiling all would slow every start."""
    candidates = (entry for entry in entries if text.startswith(entry.partition("*")[0]))
    patterns = (re.escape(entry).replace(r"\*\*", ".*") for entry in candidates)
    return any(re.fullmatch(pattern.replace(r"\*", "[^.:]*"), text) for pattern in patterns)


ENTRIES = read_list()
EXACT = {entry for entry in ENTRIES if "*" not in entry}
ALLOWED = [entry for entry in ENTRIES if "*" in entry and ":!" not in entry]
EXCEPTED = [entry.replace(":!", ":") for entry in ENTRIES if ":!" in entry]
