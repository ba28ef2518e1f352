"""Copies the table of a dbt node or a dlt resource, which no IO manager knows."""

from __future__ import annotations

import contextlib
import importlib
import json
import os
from pathlib import Path
from typing import Any, Generator

from dagster import build_resources

from daglens_worker.channel import Json
from daglens_worker.current.instance import instance
from daglens_worker.errors import refuse
from daglens_worker.shared.keys import key_text
from daglens_worker.tables.destinations import Destination
from daglens_worker.tables.engines import write_relation


def copy_table(node: Any, to: Destination, run: str | None) -> Json | None:
    """None for any other asset."""
    if "dagster_dbt/manifest" in node.metadata:
        return copy_dbt(node, to, run)
    if "dagster_dlt/pipeline" in node.metadata:
        return copy_dlt(node, to)
    return None


def copy_dbt(node: Any, to: Destination, run: str | None) -> Json | None:
    """dbt's adapter connects, so that the profile's attachments and extensions are there."""
    manifest = node.metadata["dagster_dbt/manifest"].manifest
    unique_id = node.metadata["dagster_dbt/unique_id"]
    asset, dbt = key_text(node.key), dbt_resource_of(node)
    require_duckdb(asset, manifest["metadata"]["adapter_type"])
    if dbt is None:
        return None
    # Paths in the profile, and in a view's SQL, start from there.
    with working_in(dbt.project_dir):
        options, built = as_built(unique_id, run)
        declared = manifest["nodes"].get(unique_id) or manifest["sources"][unique_id]
        relation = built or declared["relation_name"]
        chosen = {name: options[name] for name in ("profile", "target") if options.get(name)}
        adapter = read_only_adapter(dbt.model_copy(update=chosen), options.get("vars", {}))
        database = adapter.config.credentials.path
        require_file(asset, relation, database)
        try:
            with adapter.connection_named("preview"):
                cursor = adapter.connections.get_thread_connection().handle.cursor()
                return copy_rows(cursor, relation, database, to)
        finally:
            adapter.connections.close_all_connections()


@contextlib.contextmanager
def working_in(folder: str) -> Generator[None, None, None]:
    before = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)


def as_built(unique_id: str, run: str | None) -> tuple[Json, str | None]:
    """dbt's options in that run, and the table's name. A step may choose a target of its own."""
    targets = Path(os.environ.get("DBT_TARGET_PATH", "target"))
    files: list[Path] = list(targets.glob(f"*-{run[:7]}-*/run_results.json")) if run else []
    for file in sorted(files, key=os.path.getmtime, reverse=True):
        recorded = json.loads(file.read_bytes())
        for result in recorded["results"]:
            if result["unique_id"] == unique_id:
                return recorded["args"], result.get("relation_name")
    return {}, None


def read_only_adapter(dbt: Any, variables: Json) -> Any:
    if hasattr(dbt, "_initialize_dbt_core_adapter"):
        return dbt._initialize_dbt_core_adapter(["--vars", json.dumps(variables)])
    return dbt._initialize_adapter(variables)


def dbt_resource_of(node: Any) -> Any:
    """The one that its step would be given, or else that which a component would make."""
    kind = importlib.import_module("dagster_dbt").DbtCliResource
    for key, resource in node.assets_def.resource_defs.items():
        if issubclass(getattr(resource, "configurable_resource_cls", object), kind):
            with build_resources({key: resource}, instance()) as built:
                return getattr(built, key)
    project = node.metadata.get("dagster_dbt/project")
    return project and kind(project)


def copy_dlt(node: Any, to: Destination) -> Json | None:
    pipeline, source = node.metadata["dagster_dlt/pipeline"], node.metadata["dagster_dlt/source"]
    asset = key_text(node.key)
    require_duckdb(asset, pipeline.destination.destination_type.rpartition(".")[2])
    resources = source.selected_resources.values()
    resource = next((each for each in resources if dlt_key(node, each) == node.key), None)
    if resource is None or callable(resource.table_name):
        return None
    client = pipeline.destination_client()
    name = client.schema.naming.normalize_table_identifier(resource.table_name)
    relation = client.sql_client.make_qualified_table_name(name)
    database = client.config.credentials.database
    require_file(asset, relation, database)
    with importlib.import_module("duckdb").connect(database, read_only=True) as connection:
        return copy_rows(connection, relation, database, to)


def dlt_key(node: Any, resource: Any) -> Any:
    """This is how its step finds the resource too."""
    translator = node.metadata["dagster_dlt/translator"]
    if not hasattr(translator, "get_asset_spec"):
        return translator.get_asset_key(resource)
    data = importlib.import_module("dagster_dlt.translator").DltResourceTranslatorData
    pipeline = node.metadata["dagster_dlt/pipeline"]
    return translator.get_asset_spec(data(resource=resource, pipeline=pipeline)).key


def require_duckdb(asset: str, system: str) -> None:
    if system != "duckdb":
        raise refuse("preview-not-duckdb", asset=asset, system=system)


def require_file(asset: str, relation: str, database: str) -> None:
    if not os.path.exists(database):
        raise refuse("preview-table-missing", asset=asset, table=relation, database=database)


def copy_rows(cursor: Any, relation: str, database: str, to: Destination) -> Json:
    try:
        rows = cursor.sql(f"select * from {relation}")
    except Exception as error:
        if "Catalog Error: Table with name" not in str(error):
            raise
        raise refuse(
            "preview-table-missing", asset=to.asset, table=relation, database=database
        ) from None
    return {
        "source": f"{relation} in {database}",
        "origins": files_behind(cursor, relation),
        **write_relation(rows, to),
    }


def files_behind(cursor: Any, relation: str) -> list[str]:
    """None for a view, which may read other files, or the clock."""
    found = cursor.execute(
        """select path from duckdb_tables() join duckdb_databases() using (database_name)
        where ? in (concat_ws('.', database_name, schema_name, table_name),
                    concat_ws('.', schema_name, table_name))""",
        [relation.replace('"', "")],
    ).fetchall()
    files = [os.path.abspath(path) for (path,) in found if path and os.path.isfile(path)]
    return [file + ending for file in files for ending in ("", ".wal")]
