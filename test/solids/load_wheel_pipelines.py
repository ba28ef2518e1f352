"""Prints, as JSON, the solids and edges of the pipelines that `dagster_tests` defines.

These are the pipelines in module variables, those that a `define_*` function makes with no
arguments, and those that are decorated inside a test. No test is run.
"""

import ast
import importlib
import inspect
import json
import sys
import warnings
from pathlib import Path
from unittest.mock import MagicMock

import dagster
from dagster.core.definitions import PipelineDefinition

sys.path.insert(0, str(Path(__file__).parents[2] / "runner" / "worker"))
from daglens_worker.solids.graph import edges, solids


def imported(name):
    """The tools that only the tests need, such as pytest, are not installed."""
    while True:
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if error.name.startswith("dagster") or error.name in sys.modules:
                return None
            sys.modules[error.name] = MagicMock()
        except Exception:
            return None


def pipelines_in(module):
    for name, value in vars(module).items():
        if isinstance(value, PipelineDefinition):
            yield {"expression": name}, value
        elif is_factory(module, name, value):
            try:
                made = value()
            except Exception:
                continue
            if isinstance(made, PipelineDefinition):
                yield {"expression": f"{name}()"}, made


def is_factory(module, name, value):
    return (
        name.startswith("define_")
        and inspect.isfunction(value)
        and value.__module__ == module.__name__
        and not inspect.signature(value).parameters
    )


def pipelines_in_tests(module, text):
    """Runs only the `def` and `class` statements of each test."""
    for test in ast.parse(text).body:
        if not isinstance(test, ast.FunctionDef) or not test.name.startswith("test_"):
            continue
        variables = dict(vars(module))
        for statement in test.body:
            if not isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
                continue
            try:
                exec(compile(ast.Module([statement], []), module.__file__, "exec"), variables)
            except Exception:
                break
            if isinstance(variables[statement.name], PipelineDefinition):
                yield {"test": test.name, "line": statement.lineno}, variables[statement.name]


warnings.simplefilter("ignore")
packages = Path(dagster.__file__).parents[1]
found = []
for file in sorted((packages / "dagster_tests").rglob("*.py")):
    text = file.read_text()
    if "@pipeline" not in text and "PipelineDefinition(" not in text:
        continue
    module_name = ".".join(file.relative_to(packages).with_suffix("").parts)
    module = imported(module_name)
    if not module:
        continue
    for place, pipeline in [*pipelines_in(module), *pipelines_in_tests(module, text)]:
        parts = [solid["name"] for solid in solids(pipeline)]
        parts += [f"{edge['from']} > {edge['to']}" for edge in edges(pipeline)]
        found.append({"file": str(file), **place, "parts": sorted(set(parts))})
print(json.dumps({"packages": str(packages), "pipelines": found}))
