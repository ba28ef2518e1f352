"""The decorator that turns an op, asset or solid into a proxy for a Celery task."""

from __future__ import annotations

import contextlib
import functools
import importlib
import inspect
import logging
import os
import time
from typing import TYPE_CHECKING, Any, Callable, Generator, Mapping, TypeVar, cast

from daglens_remote.broker import broker_at
from daglens_remote.delivery import Delivery, Finished, Reported, Task
from daglens_remote.errors import RemoteError
from daglens_remote.watching import Watcher

if TYPE_CHECKING:
    from typing_extensions import ParamSpec

    Inputs = ParamSpec("Inputs")

Value = TypeVar("Value")
Remote = Generator[Any, Any, Value]
"""The return type of a proxy's function: `-> Remote[int]` for a step whose output is an int."""


def remote(
    task: str,
    *,
    queue: str,
    broker: str | None = None,
    backend: str | None = None,
    timeout: float | None = None,
) -> Callable[[Callable[Inputs, Remote[Value]]], Callable[Inputs, Value]]:
    """Goes directly on the function, under `@op`, `@asset` or `@solid`.

    The first `yield` gives the task's arguments, as a dict of keywords or a tuple, and resumes
    with its result or raises `RemoteError`. After that, the function is an ordinary step.

    Args:
        task: The name under which the workers know the task.
        queue: The queue that those workers consume.
        broker: The broker's URL. By default, `CELERY_BROKER_URL`.
        backend: The workers' result backend. By default `CELERY_RESULT_BACKEND`, else `rpc://`.
        timeout: Seconds after which the task is canceled, time on the queue included.
    """

    def call(arguments: object, watcher: Watcher) -> Any:
        results = backend or os.environ.get("CELERY_RESULT_BACKEND")
        with Delivery(broker_at(broker), task_for(task, queue, arguments), results) as delivery:
            return await_result(delivery, watcher, timeout)

    def decorate(function: Callable[Inputs, Remote[Value]]) -> Callable[Inputs, Value]:
        if not inspect.isgeneratorfunction(function):
            raise TypeError(
                "@remote goes directly on a function that yields the task's arguments, "
                "under @op, @asset or @solid."
            )

        @functools.wraps(function)
        def proxy(*args: Any, **kwargs: Any) -> Any:
            body = function(*args, **kwargs)
            context = current_context(args)
            watcher = Watcher(context.log if context else logging.getLogger(__name__), queue)
            try:
                arguments = next(body)
                try:
                    resume = functools.partial(body.send, call(arguments, watcher))
                except RemoteError as error:
                    resume = functools.partial(body.throw, error)
                watcher.resume()
                attach_metadata(context, watcher.metadata)
                return remaining_events(resume(), body)
            except StopIteration as end:
                return end.value

        hide_return_type(proxy)
        vars(proxy)["daglens_queue"] = queue
        return proxy

    return decorate


def task_for(name: str, queue: str, arguments: object) -> Task:
    if arguments is None or isinstance(arguments, Mapping):
        return Task(name, queue, kwargs=dict(cast(Any, arguments or {})))
    if type(arguments) in (tuple, list):
        return Task(name, queue, args=cast(Any, arguments))
    raise TypeError(
        f"The first yield gives the arguments of {name}, as a dict or a tuple. "
        f"This one gave {type(arguments).__name__}."
    )


def await_result(delivery: Delivery, watcher: Watcher, timeout: float | None) -> Any:
    start = time.monotonic()
    for update in delivery.updates():
        if isinstance(update, Finished):
            return update.result
        if isinstance(update, Reported):
            watcher.note_report(update.report)
        watcher.note_wait(update)
        if timeout is not None and time.monotonic() - start > timeout:
            raise RemoteError(f"{delivery.task.name} was canceled after {timeout:g} seconds.")


def remaining_events(first: object, body: Remote[Any]) -> Generator[Any, None, None]:
    """Dagster would drop what a generator returns."""
    yield first
    value = yield from body
    if value is not None:
        dagster: Any = importlib.import_module("dagster")
        results = (dagster.Output, getattr(dagster, "MaterializeResult", ()))
        yield value if isinstance(value, results) else dagster.Output(value)


def current_context(args: tuple[Any, ...]) -> Any:
    """None outside a run. Dagster 0.11 only has the context that it passes."""
    dagster: Any = importlib.import_module("dagster")
    with contextlib.suppress(AttributeError, dagster.DagsterInvariantViolationError):
        return dagster.OpExecutionContext.get()
    return args[0] if args and hasattr(args[0], "log") else None


def attach_metadata(context: Any, metadata: dict[str, Any]) -> None:
    if not metadata or not hasattr(context, "op_def"):
        return
    names = set(context.selected_output_names)
    if context.has_assets_def:
        names -= context.assets_def.check_specs_by_output_name.keys()
    for output in context.op_def.output_defs:
        if output.name in names and not output.is_dynamic:
            context.add_output_metadata(metadata, output.name)


def hide_return_type(proxy: Any) -> None:
    """Dagster ignores a generator's return type, but would check the proxy's output against it."""
    signature = inspect.signature(proxy)
    proxy.__signature__ = signature.replace(return_annotation=signature.empty)
    proxy.__annotations__ = {k: v for k, v in proxy.__annotations__.items() if k != "return"}
