"""Starts dbt at once. dagster-dbt first sets up an adapter, which few steps ever use."""

from __future__ import annotations

import os
import sys
import threading
from typing import Any

import dagster as dg

from daglens_worker.shared.patching import Function, Patch, Target

MODULE = "dagster_dbt.core.resource"
MAKE_ADAPTER = Function(MODULE, "DbtCliResource._initialize_dbt_core_adapter", "self, args")
ADAPTER = Target(MODULE, "DbtCliInvocation.adapter")
IN_FOLDER = Target(MODULE, "pushd")


class LateAdapter:
    def __init__(self, resource: Any, args: Any) -> None:
        self.recipe: tuple[Any, Any] | None = (resource, list(args))
        self.folder = os.getcwd()
        self.lock = threading.Lock()
        self.adapter: Any = None

    def get(self) -> Any:
        with self.lock:
            recipe, self.recipe = self.recipe, None
            if recipe:
                try:
                    with IN_FOLDER.find()(self.folder):
                        self.adapter = MAKE_ADAPTER.stock(*recipe)
                except Exception:
                    dg.get_dagster_logger().warning("dbt's adapter failed to load.", exc_info=True)
            return self.adapter


def make_adapter(self: Any, args: Any) -> Any:
    is_for_invocation = sys._getframe(1).f_globals.get("__name__") == MODULE
    return LateAdapter(self, args) if is_for_invocation else MAKE_ADAPTER.stock(self, args)


def get_adapter(invocation: Any) -> Any:
    adapter: Any = invocation.__dict__.get("adapter")
    return adapter.get() if isinstance(adapter, LateAdapter) else adapter


def set_adapter(invocation: Any, adapter: Any) -> None:
    vars(invocation)["adapter"] = adapter


def defer() -> None:
    MAKE_ADAPTER.replace(make_adapter)
    ADAPTER.owner.adapter = property(get_adapter, set_adapter)


PATCH = Patch(
    "late dbt adapter", needed=False, targets=[MAKE_ADAPTER, ADAPTER, IN_FOLDER], at_start=defer
)
