"""A light task on a queue of its own, in two versions that run side by side."""

from __future__ import annotations

from daglens_remote import worker

app = worker.create_app("survey")


@app.task(name="fractal.area.v1")
def area_by_count(rows: list[list[int]], turns: int) -> float:
    return 7.2 * sum(row.count(turns) for row in rows) / (len(rows) * len(rows[0]))


@app.task(name="fractal.area.v2")
def area_by_weight(rows: list[list[int]], turns: int) -> float:
    worker.log("Counting slow escapes as partly inside")
    return 7.2 * sum(turn / turns for row in rows for turn in row) / (len(rows) * len(rows[0]))
