"""Run a Dagster step's work as a Celery task. The task's side is `daglens_remote.worker`."""

from daglens_remote.errors import RemoteError
from daglens_remote.proxy import Remote, remote

__all__ = ["Remote", "RemoteError", "remote"]
