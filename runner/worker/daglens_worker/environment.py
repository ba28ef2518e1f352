"""Gives a worker the surroundings that a process started by Dagster would have."""

from __future__ import annotations

import os
import sys
import time
from pathlib import Path

from daglens_worker import user_code
from daglens_worker.errors import refuse

_from_dotenv: dict[str, str] = {}
_settings_folders: list[str] = []


def prepare(settings: list[str], reads_dotenv: bool) -> None:
    _settings_folders.extend(settings)
    for file in settings_files(".env") if reads_dotenv else []:
        _from_dotenv.update(read_dotenv(file))
        os.environ.update(_from_dotenv)
    if sys.platform != "win32":
        time.tzset()


def adopt(env: dict[str, str]) -> None:
    """Takes the variables that differ between launches which share a warm process."""
    os.environ.update({name: value for name, value in env.items() if name not in _from_dotenv})


def installed() -> list[str]:
    """One of these changes when Python or any package is installed."""
    folders = list(filter(user_code.holds_packages, sys.path))
    path_files = [str(file) for folder in folders for file in sorted(Path(folder).glob("*.pth"))]
    return [sys.executable, *folders, *path_files]


def settings_files(name: str) -> list[str]:
    """Where a file of this name may be, the nearest place last."""
    return [os.path.join(folder, name) for folder in _settings_folders]


def read_dotenv(file: str) -> dict[str, str]:
    if not os.path.isfile(file):
        return {}
    from dotenv import dotenv_values

    try:
        values = dotenv_values(file, encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise refuse("not-utf-8", file=file) from None
    return {name: value for name, value in values.items() if value is not None}
