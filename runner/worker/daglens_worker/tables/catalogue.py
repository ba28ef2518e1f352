"""Lists the tables and views of a DuckDB file."""

from __future__ import annotations

import importlib
import inspect

QUERY = """
    select schema_name, table_name from duckdb_tables() union all
    select schema_name, view_name from duckdb_views() where not internal"""


def list_tables(database: str) -> list[tuple[str, str]] | None:
    """None if it cannot be read at once, as while another program writes to it."""
    try:
        # Daglens' own `connect` would wait for the lock.
        connect = inspect.unwrap(importlib.import_module("duckdb").connect)
        settings = {"autoinstall_known_extensions": False, "threads": 1}
        with connect(database, read_only=True, config=settings) as connection:
            return connection.execute(QUERY).fetchall()
    except Exception:
        return None
