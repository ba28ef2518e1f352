"""Gives the functions of a kept import their edited bodies, where a new import would give the same.

That holds if all that ran during the import is unchanged, and nothing looked at the edited source.
"""

from __future__ import annotations

import inspect
import os
import re
import sys
import warnings
import weakref
from types import CodeType, FunctionType
from typing import Any, Iterator, List, NamedTuple, Tuple

from daglens_worker import finalizers
from daglens_worker.sharing import code_shapes, stamps
from daglens_worker.sharing.rewrite import ENTER, compile_twins
from daglens_worker.sharing.watch import watch
from daglens_worker.user_code import WORKER, is_user_file

# Each code object of a module as rewritten and as it is, the module's own first.
Twins = List[Tuple[CodeType, CodeType]]

# These read only a function's signature and kind, which a swap leaves alone.
SIGNATURE_READERS = re.compile(r"[\\/]((inspect|typing)\.py|(dagster\w*|pydantic)[\\/])")


class Module(NamedTuple):
    name: str
    twins: Twins
    functions: list[weakref.ref[FunctionType]]


_modules: dict[str, Module] = {}
# Real paths of the files that were read as text, imported twice, or looked into.
_examined: set[str] = set()
# The ids of the plain code objects that have run.
_ran: set[int] = set()


def note_module(path: str, name: str, twins: Twins) -> None:
    if path in _modules:
        note_read(path)
    elif is_user_file(path):
        _modules[path] = Module(name, twins, [])


def note_function(function: FunctionType) -> None:
    if module := _modules.get(function.__code__.co_filename):
        module.functions.append(weakref.ref(function))


def note_run(code: CodeType) -> None:
    _ran.add(id(plain_twin(code)))


def note_read(path: str) -> None:
    _examined.add(os.path.realpath(path))


def note_lines_read() -> None:
    """A factory may record the line that called it."""
    with watch.aside():
        for frame in watch.frames():
            note_read(frame.f_code.co_filename)


def note_inspection(function: Any, reader: CodeType) -> None:
    """A hash of a function's bytecode, or its first line, may end up in a definition."""
    file, place = function.__code__.co_filename, reader.co_filename
    if file not in _modules or place.startswith(WORKER):
        return
    reads_signature = SIGNATURE_READERS.search(place) and reader.co_name != "getclosurevars"
    if place in watch.files or not reads_signature:
        note_read(file)


def note_suspended() -> None:
    """A generator that was made and never started holds its code too."""
    for each in finalizers.frozen():
        for attribute in ("gi_code", "cr_code", "ag_code"):
            if type(each).__module__ == "builtins" and (code := getattr(each, attribute, None)):
                note_run(code)


def drop_spent_code() -> None:
    """The top level of a module has run, and with it the bodies of its classes."""
    for module in _modules.values():
        top = module.twins[0][0]
        inner = (each for each in top.co_consts if isinstance(each, CodeType))
        spent = {id(top), *(id(each) for each in inner if not each.co_flags & inspect.CO_OPTIMIZED)}
        module.twins[:] = [
            (each[1], each[1]) if id(each[0]) in spent else each for each in module.twins
        ]
        for each in spent:
            watch.twins.pop(each, None)


def catch_up() -> bool:
    """Whether this process is now as a new import would leave it. If not, it must be dropped."""
    outdated = list(stamps.outdated())
    paths = {path for _, path in outdated}
    is_edit = all(question in (stamps.version, stamps.content) for question, _ in outdated)
    if not is_edit or stamps.lookups.changed():
        return False
    # Modules go first, so that what is left outdated is what stood in the way.
    for path in sorted(paths, key=lambda path: path not in _modules):
        with watch.aside():
            if watch.active and swap(path):
                continue
        stamps.spoil(path)
        return False
    return True


def swap(path: str) -> bool:
    old = _modules.get(path)
    if not old or os.path.realpath(path) in _examined:
        return False
    stamps.renew(path)
    watch.forget_text(path)
    twins = compile_if_sound(path)
    if not twins:
        return False

    is_fixed = {id(plain) for rewritten, plain in old.twins if ENTER not in rewritten.co_names}
    pairs = code_shapes.match(old.twins[0][1], twins[0][1], is_fixed | _ran)
    if pairs is None or not move_classes(old.name, pairs):
        return False
    successors = {id(was): now for was, now in pairs}
    rewritten_of = {id(plain): rewritten for rewritten, plain in twins}
    watch.twins.update((id(each[0]), each) for each in twins)
    for function in living(old.functions):
        now = successors.get(id(plain_twin(function.__code__)))
        if now is None:
            return False
        function.__code__ = rewritten_of[id(now)]
    _ran.update([id(now) for was, now in pairs if id(was) in _ran])
    _modules[path] = old._replace(twins=twins)
    return True


def compile_if_sound(path: str) -> Twins | None:
    """A mistake or a warning is for the import to report."""
    try:
        with warnings.catch_warnings(), open(path, "rb") as file:
            warnings.simplefilter("error", SyntaxWarning)
            return compile_twins(file.read(), path, watch.cache)
    except (OSError, SyntaxError, ValueError):
        return None


def move_classes(name: str, pairs: list[tuple[CodeType, CodeType]]) -> bool:
    """From Python 3.13 a class knows its first line. Only those at the top level can be found."""
    for was, now in pairs:
        if "__firstlineno__" in now.co_names and was.co_firstlineno != now.co_firstlineno:
            found = getattr(sys.modules.get(name), now.co_name, None)
            if (
                not inspect.isclass(found)
                or vars(found).get("__firstlineno__") != was.co_firstlineno
            ):
                return False
            type.__setattr__(found, "__firstlineno__", now.co_firstlineno)
    return True


def plain_twin(code: CodeType) -> CodeType:
    return watch.twins.get(id(code), (code, code))[1]


def living(functions: list[weakref.ref[FunctionType]]) -> Iterator[FunctionType]:
    return filter(None, (each() for each in functions))
