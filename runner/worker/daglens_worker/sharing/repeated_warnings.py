"""Shows a warning once in an import, however many of its definitions bring it about."""

from __future__ import annotations

import collections
import contextlib
import linecache
import sys
import warnings
from typing import Any, Generator

from daglens_worker.sharing.watch import watch

_warnings: Any = warnings


@contextlib.contextmanager
def counted() -> Generator[None, None, None]:
    counts: collections.Counter[str] = collections.Counter()
    stock = _warnings._showwarnmsg_impl

    def show(warning: warnings.WarningMessage) -> None:
        text = f"{warning.category.__name__}: {warning.message}".partition("\n")[0]
        counts[text] += 1
        if counts[text] == 1:
            # Quoting the line is no read of the source by the import.
            with watch.aside():
                stock(warning)
                linecache.cache.pop(warning.filename, None)

    _warnings._showwarnmsg_impl = show
    try:
        yield
    finally:
        _warnings._showwarnmsg_impl = stock
        for text, count in counts.items():
            if count > 1:
                print(f"{count} times in all: {text}", file=sys.stderr)
