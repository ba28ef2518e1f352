import time
from pathlib import Path

import dagster as dg


@dg.op(out=dg.DynamicOut())
def split(context):
    print("splitting in three")
    context.log.warning("zero is among them")
    for n in range(3):
        yield dg.DynamicOutput(n, mapping_key=f"k{n}")


@dg.op
def invert(n):
    return 1 / n


@dg.op
def total(values):
    print("holding")
    while Path("hold").exists():
        time.sleep(0.05)
    print(f"total is {sum(values)}")


@dg.graph
def each(n):
    return invert(n)


@dg.job
def fan_job():
    total(split().map(each).collect())
