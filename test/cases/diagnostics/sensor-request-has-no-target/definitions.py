"""A sensor with no target requests a run. Dagster 1.13 loads it, and the tick fails."""

import dagster as dg


@dg.op
def sweep(): ...


@dg.job
def tidy():
    sweep()


@dg.sensor()
def on_drop():
    yield dg.RunRequest()  # error: [invalid-run-request]


defs = dg.Definitions(jobs=[tidy], sensors=[on_drop])
