"""Notes the manifests and component states that an import uses, and keeps dbt out of old copies."""

from __future__ import annotations

import functools
from typing import Any

from daglens_worker.current import component_states, dbt_projects
from daglens_worker.shared.patching import Function, Patch

BUILD_DEFS = Function(
    "dagster.components.component.state_backed_component",
    "StateBackedComponent.build_defs",
    "self, context",
)
NEW_PROJECT = Function("dagster_dbt.dbt_project", "DbtProject.__new__", "...")
READ_MANIFEST = Function("dagster_dbt.dbt_manifest", "read_manifest_path", "manifest_path")
NEW_RESOURCE = Function("dagster_dbt.core.resource", "DbtCliResource.__init__", "self, ...")
GET_PROJECT = Function(
    "dagster_dbt.dbt_project_manager", "DbtProjectArgsManager.get_project", "self, state_path"
)


def build_defs(self: Any, context: Any) -> Any:
    component_states.note(self, context)
    definitions = BUILD_DEFS.stock(self, context)
    component_states.note_built(self)
    return definitions


def new_project(cls: Any, *args: Any, **options: Any) -> Any:
    project = NEW_PROJECT.stock(cls, *args, **options)
    if options.get("packaged_project_dir") and project.project_dir == project.packaged_project_dir:
        # That is a copy for deployment, which `dagster dev` passes over too.
        project = NEW_PROJECT.stock(cls, *args, **{**options, "packaged_project_dir": None})
    dbt_projects.note_project(project)
    return project


def read_manifest_path(manifest_path: Any) -> Any:
    dbt_projects.note_manifest(manifest_path)
    return READ_MANIFEST.stock(manifest_path)


def new_resource(self: Any, *args: Any, **options: Any) -> None:
    NEW_RESOURCE.stock(self, *args, **options)
    dbt_projects.note_resource(self)


def get_project(self: Any, state_path: Any) -> Any:
    """The project itself, as when there is no state yet.

    Refreshing the copy after each edit would also delete a database that lies within it.
    """
    return GET_PROJECT.stock(self, state_path if component_states.needs_copy(self) else None)


def replacing(target: Function, function: Any) -> Patch:
    def replace() -> None:
        target.replace(functools.wraps(target.stock)(function))

    return Patch(target.name, needed=True, targets=[target], at_start=replace)


PATCHES = [
    replacing(BUILD_DEFS, build_defs),
    replacing(NEW_PROJECT, new_project),
    replacing(READ_MANIFEST, read_manifest_path),
    replacing(NEW_RESOURCE, new_resource),
    replacing(GET_PROJECT, get_project),
]
