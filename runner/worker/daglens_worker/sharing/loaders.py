"""Stamps each module as it is loaded, and has those that no list vouches for rewritten."""

from __future__ import annotations

import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType

from daglens_worker.sharing import bytecode, stamps, swapping
from daglens_worker.sharing.imports import imports
from daglens_worker.sharing.rewrite import compile_twins
from daglens_worker.sharing.watch import watch
from daglens_worker.user_code import WORKER, is_standard, is_user_file, module_file

_stock_create_module = ExtensionFileLoader.create_module


def install() -> None:
    # Start-up hooks have been imported already.
    for file in filter(can_change, map(module_file, list(sys.modules.values()))):
        stamps.take_late(file)
    SourceFileLoader.get_code = get_code
    ExtensionFileLoader.create_module = create_module


def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
    path, was_busy = self.path, watch.busy
    watch.busy = True
    try:
        stamp(path)
        if is_watched(path):
            watch.files[path] = fullname
            watch.modules.add(fullname)
            # A subclass may compile in a way of its own.
            if watch.active and type(self) is SourceFileLoader and (code := rewritten(self)):
                return code
        return bytecode.latest_code(self, fullname)
    finally:
        watch.busy = was_busy


def rewritten(loader: SourceFileLoader) -> CodeType | None:
    """None if that fails, so that Python itself reports a mistake in the source."""
    with watch.aside():
        digest = None if watch.vouched is None else watch.vouched[loader.path]
        twins = compile_twins(loader.get_data(loader.path), loader.path, watch.cache, digest)
        watch.twins.update((id(each[0]), each) for each in twins)
        swapping.note_module(loader.path, loader.name, twins)
        return twins[0][0]
    return None


def create_module(self: ExtensionFileLoader, spec: ModuleSpec) -> ModuleType:
    with watch.aside():
        stamp(self.path)
        if watch.keepable and is_watched(self.path):
            watch.obstruct("native", spec.name)
    return _stock_create_module(self, spec)


def stamp(file: str) -> None:
    if can_change(file):
        stamps.take(stamps.version, file)


def can_change(file: str) -> bool:
    return not (is_standard(file) or file.startswith(WORKER))


def is_watched(file: str) -> bool:
    return imports.following and can_change(file) and (is_user_file(file) or not imports.trusted)
