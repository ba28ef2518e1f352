"""Tells whoever runs a step what its task is doing: Dagster's log and, if it is there, Daglens."""

from __future__ import annotations

import json
import logging
import sys
from typing import Any

from daglens_remote.broker import Depth
from daglens_remote.delivery import Offline, Started, Update, object_or_empty
from daglens_remote.errors import without_passwords

LEVELS = ("debug", "info", "warning", "error", "critical")


def wait_of(update: Update, queue: str) -> dict[str, Any] | None:
    """In the shape of Daglens's `Wait`."""
    if isinstance(update, Depth):
        wait = {"on": "queue", "queue": queue, "depth": update.messages, "workers": update.workers}
    elif isinstance(update, Started):
        wait = {"on": "task", "queue": queue, "worker": update.worker}
    elif isinstance(update, Offline):
        wait = {"on": "broker", "address": update.address}
    else:
        return None
    return {name: value for name, value in wait.items() if value is not None}


class Watcher:
    def __init__(self, log: logging.Logger, queue: str) -> None:
        self.metadata: dict[str, Any] = {}
        self._log = log
        self._queue = queue
        self._daglens: Any = sys.modules.get("daglens_worker.steps")
        self._wait: dict[str, Any] = {}
        self._message: object = None

    def note_wait(self, update: Update) -> None:
        wait = wait_of(update, self._queue)
        if wait is None or wait == self._wait:
            return
        if self._daglens:
            self._daglens.report_wait(wait)
        elif wait["on"] != self._wait.get("on"):
            self._log.info(f"Waiting for the {wait['on']}: {update}")
        self._wait = wait

    def note_report(self, report: dict[str, Any]) -> None:
        """Any Celery task may send one, so nothing is assumed of its shape."""
        report = json.loads(without_passwords(json.dumps(report, default=str)))
        if "log" in report:
            level = report.get("level") if report.get("level") in LEVELS else "info"
            getattr(self._log, str(level))(str(report["log"]))
            return
        message = str(report["message"]) if report.get("message") else None
        metadata = object_or_empty(report.get("metadata"))
        self.metadata.update(metadata)
        news = message if message != self._message else None
        self._message = message or self._message
        if self._daglens:
            self._daglens.report_progress(report.get("fraction"), news, metadata)
        elif news:
            self._log.info(news)

    def resume(self) -> None:
        if self._daglens and self._wait:
            self._daglens.reclaim_slot()
