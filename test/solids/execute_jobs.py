"""Runs `dagster job execute` in current Dagster, and prints the step outcomes of the new runs.

Each line of standard input is a folder and arguments, as JSON. Importing Dagster is slow, so each
command gets a fork of this process.
"""

import json
import multiprocessing
import os
import sys
import tempfile

import dagster as dg
from dagster._cli.job import job_execute_command

OUTCOMES = {"STEP_SUCCESS": "succeeded", "STEP_FAILURE": "failed", "STEP_SKIPPED": "skipped"}


def execute(folder, arguments):
    with tempfile.TemporaryFile("w+") as output:
        if os.fork() == 0:
            try:
                os.dup2(output.fileno(), 1)
                os.dup2(output.fileno(), 2)
                os.chdir(folder)
                job_execute_command.main(arguments, standalone_mode=False)
                os._exit(0)
            except BaseException:
                sys.excepthook(*sys.exc_info())
                os._exit(1)
        _, status = os.wait()
        output.seek(0)
        return {"exit": min(status, 1), "output": output.read()[-3000:]}


def take_runs(instance):
    for run in instance.get_runs():
        events = [entry.dagster_event for entry in instance.all_logs(run.run_id)]
        ends = [event for event in events if event and event.event_type_value in OUTCOMES]
        steps = {event.step_key: OUTCOMES[event.event_type_value] for event in ends}
        yield {"status": run.status.value, "steps": steps}
        instance.delete_run(run.run_id)


if __name__ == "__main__":
    # After a run, the command sets its resources up once more, to read outputs that it never shows.
    dg.JobExecutionResult.__enter__ = lambda result: result
    dg.JobExecutionResult.__exit__ = lambda *_: None
    # Spares each step of the multiprocess executor its own import of Dagster.
    forking = multiprocessing.get_context("forkserver")
    forking.set_forkserver_preload(["dagster._cli.job", "dagster._core.executor.multiprocess"])
    multiprocessing.get_context = lambda *_: forking
    with dg.DagsterInstance.get() as instance:
        for line in sys.stdin:
            result = execute(*json.loads(line))
            print(json.dumps({**result, "runs": list(take_runs(instance))}), flush=True)
