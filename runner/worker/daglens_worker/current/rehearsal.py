"""Runs a tiny job in a scratch instance, so that forks inherit what Dagster prepares on first use.

That is lazy imports, compiled SQL, generated constructors and parser tables: most of a step's cost.
"""

from __future__ import annotations

import inspect
import uuid

from daglens_worker.current import clerk, definitions, execution, graph, planning, selection
from daglens_worker.current.instance import scratch_instance


def rehearse(folder: str) -> None:
    with scratch_instance(folder):
        module = {"kind": "module", "name": "daglens_worker.current.rehearsal_assets"}
        definitions.load({"workingDirectory": folder, "target": module})
        graph.describe()
        target = selection.select({"kind": "query", "query": "source*"}, {"kind": "latest"})
        planning.plan(target)
        run = str(uuid.uuid4())
        execution.create_run(run, target["tags"])
        execution.start_run(run, target["job"])
        for step in ("source", "derived", "derived_is_sound"):
            execution.execute(run, {"outputs": [], "retries": {}, "mappings": {}}, False, step)
        clerk.end_run(run, "succeeded")
    inspect.getblock(["def compiles_the_tokenizer(): ...\n"])
    selection.subset_job.cache_clear()
