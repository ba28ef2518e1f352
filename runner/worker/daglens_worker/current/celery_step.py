"""Sends one step to stock dagster-celery workers, and relays what they write to the instance."""

from __future__ import annotations

import os
import time
from typing import Any, cast

from dagster._core.execution.retries import RetryMode
from dagster._grpc.types import ExecuteStepArgs
from dagster._serdes import pack_value
from dagster_celery.executor import CeleryExecutor

from daglens_worker import steps
from daglens_worker.channel import Json, without_none
from daglens_worker.current.instance import instance
from daglens_worker.current.reports import describe_report
from daglens_worker.errors import describe_exception
from daglens_worker.remote import import_client
from daglens_worker.shared.events import EventRelay
from daglens_worker.shared.loaded import Planned
from daglens_worker.shared.plans import single_step_plan

import_client()

from daglens_remote import RemoteError  # noqa: E402
from daglens_remote.broker import broker_at  # noqa: E402
from daglens_remote.delivery import Delivery, Task  # noqa: E402
from daglens_remote.watching import wait_of  # noqa: E402

LAST_EVENTS = ("STEP_SUCCESS", "STEP_FAILURE", "STEP_UP_FOR_RETRY", "RESOURCE_INIT_FAILURE")
# Hooks and teardown follow the last event, and then the reply, which a broker's restart may lose.
REPLY_PATIENCE_SECONDS = 120


def send_step(built: Planned, job: Any, run: Any, key: str, state: Any, retries: bool) -> Json:
    settings: Json = built.resolved_config.execution.execution_engine_config
    given = {name: settings.get(name) for name in ("broker", "backend", "config_source")}
    executor = cast(Any, CeleryExecutor(RetryMode.DEFERRED, **given))
    celery_settings: Json = executor.config_source.__dict__

    arguments = ExecuteStepArgs(
        job_origin=job.get_python_origin(),
        run_id=run.run_id,
        step_keys_to_execute=[key],
        instance_ref=instance().get_ref(),
        retry_mode=RetryMode.DEFERRED if retries else RetryMode.DISABLED,
        known_state=state,
    )
    tags = single_step_plan(built.plan, key, state).get_step_by_key(key).tags
    priority = tags.get("dagster-celery/priority", celery_settings["task_default_priority"])
    task = Task(
        "execute_plan",
        tags.get("dagster-celery/queue", celery_settings["task_default_queue"]),
        kwargs={
            "execute_step_args_packed": pack_value(arguments),
            "executable_dict": job.to_dict(),
        },
        priority=int(priority) + int(run.tags.get("dagster-celery/run_priority", 0)),
        queue_arguments={"x-max-priority": 10},
    )
    # Celery's own variables override its settings, for dagster-celery too.
    url = os.environ.get("CELERY_BROKER_URL") or executor.broker
    backend = os.environ.get("CELERY_RESULT_BACKEND") or executor.backend
    log = StepLog(run.run_id, key)
    try:
        with Delivery(broker_at(url, celery_settings), task, backend, celery_settings) as delivery:
            follow(delivery, log)
    except RemoteError as error:
        log.relay_news()
        # Once the step has its outcome, it is only the reply that has failed.
        if log.ended_at is None:
            return {"error": describe_exception(error)}
    return without_none(error=log.relay.set_up_error)


def follow(delivery: Delivery, log: StepLog) -> None:
    shown = None
    for update in delivery.updates():
        # A stock worker does not say that it has started, but its first event does.
        if worker := log.relay_news():
            update = delivery.note_start(worker)
        wait = wait_of(update, delivery.task.queue)
        if wait and wait != shown and log.ended_at is None:
            steps.report_wait(shown := wait)
        if log.ended_at and time.monotonic() - log.ended_at > REPLY_PATIENCE_SECONDS:
            delivery.ended = True


class StepLog:
    def __init__(self, run: str, step: str) -> None:
        self.relay = EventRelay(describe_report)
        self.ended_at: float | None = None
        self._run = run
        self._step = step
        self._cursor = instance().get_records_for_run(run, limit=1, ascending=False).cursor

    def relay_news(self) -> str | None:
        """Returns the worker that has taken the step, if that is among the news."""
        page = instance().get_records_for_run(self._run, cursor=self._cursor)
        self._cursor, worker = page.cursor, None
        for entry in (record.event_log_entry for record in page.records):
            if entry.step_key != self._step:
                continue
            self.relay.forward(entry)
            if event := entry.dagster_event:
                if event.event_type_value in LAST_EVENTS:
                    self.ended_at = time.monotonic()
                if event.is_engine_event:
                    worker = event.engine_event_data.metadata.get("Celery worker", worker)
        return worker and worker.value
