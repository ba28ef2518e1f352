"""Gives Dagster an answer that is already known, in place of working it out again."""

from __future__ import annotations

import inspect
from typing import Any, Callable

_stock_functions: dict[tuple[Any, str], Any] = {}


def answer(owner: Any, name: str, applies: Callable[..., bool], known: Any) -> None:
    """Jobs that the user's code starts inside a step still get Dagster's own answer."""
    stock = _stock_functions.setdefault((owner, name), getattr(owner, name))
    keywords = inspect.signature(applies).parameters.keys()

    def shortcut(*args: Any, **kwargs: Any) -> Any:
        fits = kwargs.keys() <= keywords and applies(*args, **kwargs)
        return known if fits else stock(*args, **kwargs)

    setattr(owner, name, shortcut)
