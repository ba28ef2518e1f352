"""Python runs this as a step's dbt starts. `daglens_worker/dbt_process.py` puts it on the path."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys

HERE = os.path.dirname(__file__)


def wait_for_duckdb() -> None:
    sys.path.insert(0, os.path.dirname(HERE))
    try:
        from daglens_worker import duckdb_support
    finally:
        del sys.path[0]
    duckdb_support.patch_in_dbt(os.environ.get("DAGLENS_DBT_PARENT", ""))


def run_the_hidden_one() -> None:
    """The environment may have a module of this name too."""
    sys.path[:] = [each for each in sys.path if os.path.normcase(each) != os.path.normcase(HERE)]
    ours = sys.modules.pop(__name__)
    if importlib.util.find_spec(__name__):
        importlib.import_module(__name__)
    else:
        sys.modules[__name__] = ours


wait_for_duckdb()
run_the_hidden_one()
