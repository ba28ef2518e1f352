"""The heavy task, as its own team would keep it: Celery, and no Dagster."""

from __future__ import annotations

from daglens_remote import worker

app = worker.create_app("render")


@app.task(name="fractal.render.v1")
def render(width: int, height: int, turns: int) -> list[list[int]]:
    """For each point, the turn at which it escapes from the Mandelbrot set."""
    rows: list[list[int]] = []
    for y in range(height):
        points = (complex(3 * x / width - 2.2, 2.4 * y / height - 1.2) for x in range(width))
        rows.append([escape_turn(point, turns) for point in points])
        worker.progress((y + 1) / height, "upper half" if y < height / 2 else "lower half")
    worker.metadata(points=width * height)
    return rows


def escape_turn(point: complex, turns: int) -> int:
    z = 0j
    for turn in range(turns):
        z = z * z + point
        if abs(z) > 2:
            return turn
    return turns
