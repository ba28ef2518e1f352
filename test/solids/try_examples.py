"""Tries each project folder in Dagster 0.11, and prints the first failure of each as JSON."""

import importlib
import json
import logging
import os
import sys
import warnings
from pathlib import Path

import dagster as dg
import yaml


def try_project():
    """Runs what the project is there to show: `main`, or else each pipeline's presets or YAML."""
    module = importlib.import_module("definitions")
    if hasattr(module, "main"):
        module.main()
        return
    file = Path("run.yaml")
    config = yaml.safe_load(file.read_text()) if file.exists() else None
    for pipeline in vars(module).values():
        if isinstance(pipeline, dg.PipelineDefinition):
            for preset in [each.name for each in pipeline.preset_defs] or [None]:
                dg.execute_pipeline(pipeline, config, preset=preset)


def failure_in(folder):
    os.chdir(folder)
    sys.path.insert(0, folder)
    try:
        try_project()
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    finally:
        sys.path.remove(folder)
        sys.modules.pop("definitions", None)
    return None


warnings.simplefilter("ignore")
logging.disable(logging.CRITICAL)
print(json.dumps([failure_in(folder) for folder in sys.argv[1:]]))
