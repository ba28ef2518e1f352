"""Surrounds a back end's rehearsal, which is only for speed and so may fail."""

from __future__ import annotations

import shutil
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Callable

from daglens_worker import steps
from daglens_worker.channel import channel


def attempt(rehearse: Callable[[str], None]) -> None:
    """`rehearse` is given a folder that is thrown away."""
    path = list(sys.path)
    folder = tempfile.mkdtemp()
    try:
        # Without settings Dagster prints a warning, which a step of this process would show.
        Path(folder, "dagster.yaml").write_text("{}")
        with channel.muted():
            rehearse(folder)
    except Exception:
        traceback.print_exc()
    finally:
        steps.enter_step(None)
        sys.path[:] = path
        # Windows cannot delete a file that a scanner has open.
        shutil.rmtree(folder, ignore_errors=True)
