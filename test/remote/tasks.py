"""The tasks of the tests. Each notes its start in out.txt, in the project's folder."""

import importlib.util
import os
import signal
import time
from pathlib import Path

from daglens_remote import worker

assert importlib.util.find_spec("dagster") is None

app = worker.create_app("tests", broker_timeout=float(os.environ.get("BROKER_TIMEOUT", 1800)))


def note(line):
    with open("out.txt", "a") as out:
        out.write(f"{line}\n")


@app.task(name="hold")
def hold(name):
    """Runs until the test makes the file NAME.go."""
    note(f"{name} started")
    worker.progress(0.5, "halfway")
    worker.metadata(rows=49)
    worker.log(f"using {app.conf.broker_url}", "warning")
    while not Path(f"{name}.go").exists():
        time.sleep(0.05)
    note(f"{name} finished")
    return name


@app.task(name="double.v1")
def double(number):
    return number * 2


@app.task(name="double.v2")
def double_as_text(number):
    return str(number) * 2


@app.task(name="raise")
def fail():
    raise ValueError("no such room")


@app.task(name="die")
def die():
    os.kill(os.getpid(), signal.SIGKILL)
