"""Sets up each dbt that the user's code starts: it waits for DuckDB's lock, and prints no colours.

dbt is a Python program, so a `sitecustomize` on its path can patch DuckDB there as it is here.
"""

from __future__ import annotations

import contextlib
import functools
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Generator, Mapping, cast

from daglens_worker.user_code import WORKER

STARTUP_FOLDER = os.path.join(WORKER, "dbt_startup")
# The word `dbt` where a program stands: first, after a shell's operator, or after `uv run`.
DBT_COMMAND = re.compile(
    r"""(^|[;&|\n(]|\brun\s|\s-l?c\s)\s*("[^"]*[\\/]|\S*[\\/]|")?dbt(\.exe)?"?(\s|$)""", re.I
)

_is_noting = False
_notes: list[str] = []


def patch_subprocess() -> None:
    stock: Any = subprocess.Popen.__init__

    @functools.wraps(stock)
    def start(self: Any, args: Any, *others: Any, **options: Any) -> None:
        if not others and starts_dbt(args):
            given = options.get("env")
            options["env"] = environment_for_dbt(os.environ if given is None else given)
        stock(self, args, *others, **options)

    cast(Any, subprocess.Popen).__init__ = start


def starts_dbt(args: object) -> bool:
    if not isinstance(args, (list, tuple)):
        return isinstance(args, str) and bool(DBT_COMMAND.search(args))
    program, *rest = [str(each) for each in cast("list[object]", args)] or [""]
    return bool(DBT_COMMAND.search(" ".join([os.path.basename(program), *rest])))


def environment_for_dbt(env: Mapping[str, str]) -> dict[str, str]:
    path = os.pathsep.join(filter(None, [STARTUP_FOLDER, env.get("PYTHONPATH")]))
    ours = {"PYTHONPATH": path, "DAGLENS_DBT_PARENT": str(os.getpid())}
    if _is_noting:
        ours["DAGLENS_DBT_DATABASES"] = notes_file()
    return {"DBT_USE_COLORS": "false", **env, **ours}


@contextlib.contextmanager
def noting_databases() -> Generator[None, None, None]:
    """Each dbt that starts meanwhile writes down the DuckDB files that it opens."""
    global _is_noting
    _is_noting = True
    try:
        yield
    finally:
        _is_noting = False
        while _notes:
            with contextlib.suppress(OSError):
                os.remove(_notes.pop())


def notes_file() -> str:
    if not _notes:
        descriptor, path = tempfile.mkstemp(prefix="daglens-dbt-")
        os.close(descriptor)
        _notes.append(path)
    return _notes[0]


def databases_opened() -> list[str]:
    noted = Path(_notes[0]).read_bytes() if _notes else b""
    return sorted(map(os.fsdecode, set(noted.splitlines())))
