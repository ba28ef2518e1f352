"""Builds each job that a JSON file describes, and plays it on Dagster's `ActiveExecution`.

Prints, for each job, the plan as the worker describes it and what became of each step.
"""

import json
import sys
from types import SimpleNamespace

import dagster as dg
from daglens_worker.current.planning import describe_step
from dagster._core.definitions.dependency import DynamicCollectDependencyDefinition
from dagster._core.execution.api import create_execution_plan
from dagster._core.execution.plan.outputs import StepOutputData, StepOutputHandle
from dagster._core.execution.retries import RetryMode
from dagster._core.execution.step_dependency_config import StepDependencyConfig


def build_job(ops):
    definitions, dependencies = [], {}
    for op in ops:
        out = dg.DynamicOut if op["dynamic"] else dg.Out
        definitions.append(
            dg.OpDefinition(
                compute_fn=lambda *_: iter(()),
                name=op["name"],
                ins={f"in{n}": dg.In() for n in range(len(op["inputs"]))},
                outs={"result": out(is_required=op["required"])},
            )
        )
        dependencies[op["name"]] = {f"in{n}": wire(i) for n, i in enumerate(op["inputs"])}
    return dg.GraphDefinition("job", node_defs=definitions, dependencies=dependencies).to_job()


def wire(input):
    sources = [dg.DependencyDefinition(name) for name in input["from"]]
    if input["kind"] == "collect":
        return DynamicCollectDependencyDefinition(input["from"][0], "result")
    return dg.MultiDependencyDefinition(sources) if input["kind"] == "fan-in" else sources[0]


def play(plan, scripts, eager):
    outcomes = {}
    config = StepDependencyConfig(require_upstream_step_success=not eager)
    with plan.start(RetryMode.ENABLED, step_dependency_config=config) as active:
        while not active.is_complete:
            progress = False
            for step in active.get_steps_to_execute():
                progress = True
                retries = active.retry_state.get_attempt_count(step.key)
                outcomes[step.key] = f"{attempt(active, step, scripts, retries)} {retries}"
            for step in active.get_steps_to_skip():
                progress = True
                active.mark_skipped(step.key)
                outcomes[step.key] = "skipped 0"
            for step in active.get_steps_to_abandon():
                progress = True
                active.mark_abandoned(step.key)
            if not progress:
                raise TimeoutError
    return outcomes


def attempt(active, step, scripts, retries):
    name, _, key = step.key.rstrip("]").partition("[")
    attempts = scripts[name][int(key[1:]) if key else 0]
    script = attempts[min(retries, len(attempts) - 1)]
    for output in script["emits"]:
        mapping_key = output.rstrip("]").partition("[")[2] or None
        data = StepOutputData(StepOutputHandle(step.key, "result", mapping_key))
        event = dg.DagsterEvent("STEP_OUTPUT", "job", step.handle, event_specific_data=data)
        active.handle_event(event)
    marks = {
        "succeeded": active.mark_success,
        "failed": active.mark_failed,
        "retrying": active.mark_up_for_retry,
    }
    marks[script["end"]](step.key)
    return script["end"]


results = []
with open(sys.argv[1]) as file:
    for case in json.load(file):
        job = build_job(case["ops"])
        plan = create_execution_plan(job)
        steps = [
            describe_step(SimpleNamespace(job=job, plan=plan), step, {}) for step in plan.steps
        ]
        scripts = {op["name"]: op["scripts"] for op in case["ops"]}
        try:
            outcomes = play(plan, scripts, case["eager"])
        except TimeoutError:
            outcomes = None
        results.append({"steps": steps, "outcomes": outcomes})
print(json.dumps(results))
