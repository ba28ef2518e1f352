"""Finds the local database and the table that dbt, dlt or DuckDB's IO manager has built."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

from daglens_worker import dbt_process
from daglens_worker.channel import Json, without_none
from daglens_worker.digests.effects import effects

# Any other may be stored under another name than the one that is asked for.
PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def describe_table(step: Any, output: Any, manager: Any, metadata: Json) -> Json:
    """`files` and `table` for the materialization, or nothing for any other kind of asset."""
    declared = step.job_def.asset_layer.get(output.asset_key).metadata
    facts = {name: getattr(entry, "value", entry) for name, entry in metadata.items()}
    if "dagster_dbt/manifest" in declared:
        return of_dbt(declared)
    if str(facts.get("destination_type")).endswith(".duckdb"):
        return of_dlt(facts)
    if is_duckdb_manager(manager) and not output.dagster_type.is_nothing:
        place = manager._get_table_slice(output, output)
        # Its handler for Polars makes no table for an empty frame.
        name = None if facts.get("row_count") == 0 else place.table
        return found_in([os.path.abspath(place.database)], name, place.schema)
    return {}


def is_duckdb_manager(manager: Any) -> bool:
    return type(getattr(manager, "_db_client", None)).__name__ == "DuckDbClient"


def of_dbt(declared: Json) -> Json:
    """The schema is left open, since a step may choose another target than the manifest's."""
    node = declared["dagster_dbt/manifest"].manifest["nodes"][declared["dagster_dbt/unique_id"]]
    opened = dbt_process.databases_opened()
    # DuckDB names a database after its file. Any other name is that of one that was attached.
    own = [path for path in opened if Path(path).stem == node["database"]]
    kinds = ("table", "view", "incremental", "seed", "snapshot")
    is_known = own and node["config"]["materialized"] in kinds
    return found_in(own or opened, node["alias"] if is_known else None)


def of_dlt(facts: Json) -> Json:
    """A load with no rows has no jobs, and may have made no table."""
    jobs: list[Json] = facts.get("jobs") or []
    name = jobs[0]["table_name"] if jobs else None
    written = effects.written_databases()
    return found_in(
        written or effects.databases(), name if written else None, facts.get("dataset_name")
    )


def found_in(databases: list[str], name: str | None, schema: str | None = None) -> Json:
    files = list(filter(os.path.isfile, databases))
    if len(files) != 1 or not name or not all(map(PLAIN_NAME.fullmatch, (name, schema or name))):
        return without_none(files=files or None)
    return {"files": files, "table": without_none(database=files[0], schema=schema, name=name)}
