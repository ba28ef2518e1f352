"""The dbt projects whose manifests the import uses. `runner/states` decides when one is parsed."""

from __future__ import annotations

import importlib
import os
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import dagster as dg

from daglens_worker.channel import Json, without_none

USUAL_PARSE = ["parse", "--quiet"]
# Where a component keeps a copy of a project, which is refreshed with that component.
STATE_FOLDER = ".local_defs_state"

# The folder of each manifest's project, and its `DbtProject` if it has one.
_folders: dict[Path, Path] = {}
_projects: dict[Path, Any] = {}
# The first `DbtCliResource` for each folder.
_resources: dict[Path, Any] = {}


def note_project(project: Any) -> None:
    manifest = absolute(project.manifest_path)
    if STATE_FOLDER not in manifest.parts:
        _folders[manifest] = absolute(project.project_dir)
        _projects.setdefault(manifest, project)


def note_manifest(path: Path) -> None:
    """One that is not where dbt would write it, such as production's, is the user's affair."""
    manifest, target = absolute(path), os.environ.get("DBT_TARGET_PATH", "target")
    for folder in () if STATE_FOLDER in manifest.parts else manifest.parents:
        if folder / target / "manifest.json" == manifest and (folder / "dbt_project.yml").exists():
            _folders.setdefault(manifest, folder)


def note_resource(resource: Any) -> None:
    _resources.setdefault(absolute(resource.project_dir), resource)


def absolute(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


def describe() -> list[Json]:
    if os.environ.get("DAGLENS_DBT_PARSE") == "off":
        return []
    return [describe_one(manifest, folder) for manifest, folder in _folders.items()]


def describe_one(manifest: Path, folder: Path) -> Json:
    settings, command = settings_for(manifest), parse_command(manifest)
    profiles = settings.get("profiles_dir") or os.environ.get("DBT_PROFILES_DIR")
    return without_none(
        manifest=str(manifest),
        folder=str(folder),
        profiles=str(absolute(profiles or folder)),
        profile=settings.get("profile"),
        target=settings.get("target"),
        command=None if command == USUAL_PARSE else command,
        hasSettings=manifest in _projects or folder in _resources,
    )


def settings_for(manifest: Path) -> Json:
    """For the resource that parses. The target is the `DbtProject`'s, as under `dagster dev`."""
    project, resource = _projects.get(manifest), _resources.get(_folders[manifest])
    settings = {name: value_of(project or resource, name) for name in ("profile", "target")}
    profiles = value_of(project, "profiles_dir")
    has_profiles = profiles and Path(profiles, "profiles.yml").exists()
    return without_none(
        **settings,
        profiles_dir=profiles if has_profiles else value_of(resource, "profiles_dir"),
        dbt_executable=value_of(resource, "dbt_executable"),
    )


def value_of(owner: Any, name: str) -> str | None:
    """A resource that no run has set up may hold an `EnvVar`."""
    value = getattr(owner, name, None)
    return value.get_value() if isinstance(value, dg.EnvVar) else value and str(value)


def parse_command(manifest: Path) -> list[str]:
    preparer = getattr(_projects.get(manifest), "preparer", None)
    return list(getattr(preparer, "_prepare_project_cli_args", USUAL_PARSE))


def install_packages(manifest: str) -> None:
    run_dbt(Path(manifest), ["deps", "--quiet"])


def parse(manifest: str) -> None:
    run_dbt(Path(manifest), parse_command(Path(manifest)))


def run_dbt(manifest: Path, command: list[str]) -> None:
    resource = importlib.import_module("dagster_dbt").DbtCliResource
    dbt = resource(_folders[manifest], **settings_for(manifest))
    dbt.cli(command, target_path=manifest.parent).wait()


def values_of_variables(patterns: list[str]) -> dict[str, str]:
    """Only this process knows what `.env` and the import have set."""
    wildcards = [each for each in patterns if "*" in each]
    found = [name for name in os.environ if any(fnmatchcase(name, each) for each in wildcards)]
    return {name: os.environ[name] for name in sorted({*patterns, *found}) if name in os.environ}


def record_of_parse(manifest: str) -> Json:
    """dbt keeps this for its next parse. It is empty if that is missing, or in another form."""
    try:
        packed = Path(manifest).with_name("partial_parse.msgpack").read_bytes()
        saved = importlib.import_module("msgpack").unpackb(packed, strict_map_key=False)
        hashes = {name: each.get("checksum") for name, each in saved["state_check"].items()}
        return {
            "variables": {name: str(value) for name, value in saved["env_vars"].items()},
            "hashes": without_none(**hashes),
        }
    except (OSError, ImportError, ValueError, LookupError, TypeError, AttributeError):
        return {"variables": {}, "hashes": {}}
