"""Spares each step a `dbt --version`, which takes about as long as building a small model."""

from __future__ import annotations

import os
import shutil
import sysconfig
from typing import Any

from daglens_worker.shared.patching import Patch, Target

MODULE = "dagster_dbt.core.resource"
CLI_VERSION = Target(MODULE, "DbtCliResource._cli_version.func")
INSTALLED = Target(MODULE, "DBT_PYTHON_VERSION")
# A launcher that pip writes is smaller than this, and dbt Fusion is far larger.
MAX_LAUNCHER_BYTES = 200_000


def use_installed_version() -> None:
    ask_dbt = CLI_VERSION.find()

    def cli_version(resource: Any) -> Any:
        installed = INSTALLED.find()
        if installed and starts_installed_dbt(resource.dbt_executable):
            return type(installed)(installed.base_version)
        return ask_dbt(resource)

    CLI_VERSION.owner.func = cli_version


def starts_installed_dbt(executable: str) -> bool:
    """Whether it is the launcher of the dbt-core that this process has imported."""
    program = shutil.which(executable)
    if not program or not os.path.samefile(os.path.dirname(program), sysconfig.get_path("scripts")):
        return False
    with open(program, "rb") as file:
        return b"dbt.cli.main" in file.read(MAX_LAUNCHER_BYTES)


PATCH = Patch(
    "known dbt version",
    needed=False,
    targets=[CLI_VERSION, INSTALLED],
    at_start=use_installed_version,
)
